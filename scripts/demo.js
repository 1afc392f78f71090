// `pnpm start`: learns what viewers think of a film, from a real table with categories and gaps.
import { readFile } from "node:fs/promises";
import { evaluate, importance, train } from "boostwood";

const TARGET = "IMDB Rating";
const CLEAR_LINE = process.stderr.isTTY ? "\r\x1b[K" : "";

const file = new URL("../data/movies.json", import.meta.resolve("vega-datasets"));
const films = JSON.parse(await readFile(file, "utf8")).filter((film) => film[TARGET] !== null);
const heldOut = films.filter((_, row) => row % 5 === 0);
const seen = films.filter((_, row) => row % 5 !== 0);
console.log(
  `Predicting "${TARGET}" from ${seen.length} films of vega-datasets, with ${heldOut.length} more held out.\n`,
);

/** A line for each stage and, on a terminal, a running count of its rounds below it. */
function showProgress({ round, stage = "training", scores }) {
  const latest = scores.map(({ set, metric, value }) => `${set} ${metric} ${value.toFixed(4)}`);
  if (round === 1) console.error(`${CLEAR_LINE}${stage}`);
  if (CLEAR_LINE && round % 10 === 0) process.stderr.write([CLEAR_LINE, `round ${round}`, ...latest].join("  "));
}

const options = { target: TARGET, ignore: ["Title", "Release Date"] };
const start = performance.now();
const model = await train(seen, { ...options, onRound: showProgress });
process.stderr.write(CLEAR_LINE);
console.log(`\nTrained ${model.rounds} rounds in ${((performance.now() - start) / 1000).toFixed(1)} s.`);

const average = await train(seen, { ...options, rounds: 0 });
const rounded = (scores) =>
  Object.fromEntries(Object.entries(scores).map(([name, value]) => [name, +value.toFixed(3)]));
console.log("\nScores on the held-out films:");
console.table({ boostwood: rounded(evaluate(model, heldOut)), "always the mean": rounded(evaluate(average, heldOut)) });

const leading = importance(model).slice(0, 3);
console.log(`The columns that count most: ${leading.map(({ feature }) => feature).join(", ")}.`);
