/** Runs training cases on each contender in turn, and reports time, memory and loss. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { type Row, speedup } from "../report.js";
import type { Bench } from "../suite.js";
import type { TrainingCase } from "./case.js";
import { type Outcome, type Peer, PEERS, runBoostwood, runPeer } from "./contenders.js";

export const COMPARE_FLAGS = {
  contenders: `Which of boostwood, ${PEERS.join(", ")} to run`,
  save: "Add the peers' results to this file",
  against: "Run only boostwood, and take the peers' results from a file written by --save",
};

type PeerOutcomes = Partial<Record<Peer, Outcome>>;
/** By case and thread count. */
type Saved = Record<string, PeerOutcomes | undefined>;

interface Result {
  readonly name: string;
  readonly threads: number;
  readonly ours?: Outcome;
  readonly peers: PeerOutcomes;
}

export async function compareTraining(bench: Bench, title: string, cases: readonly TrainingCase[]): Promise<void> {
  const { save, against } = bench.flags;
  const everyone = ["boostwood", ...PEERS];
  const contenders = bench.flags.contenders?.split(",") ?? (against === undefined ? everyone : ["boostwood"]);
  const stranger = contenders.find((name) => !everyone.includes(name));
  if (stranger !== undefined) throw new Error(`--contenders takes ${everyone.join(", ")}, not "${stranger}".`);
  const earlier = against === undefined ? {} : readSaved(against);

  const results: Result[] = [];
  for (const settings of cases.filter(({ name }) => bench.wants(name))) {
    const problem = await settings.problem(bench.tables);
    if (problem === undefined) {
      bench.progress(`${settings.name}: left out, as it needs a table from --tables`);
      continue;
    }
    for (const threads of bench.threads.slice(settings.slow ? -1 : 0)) {
      const trial = { problem, settings, threads };
      const key = `${settings.name} on ${threads}`;
      const told = (contender: string, outcome: Outcome | undefined): Outcome | undefined => {
        if (outcome) bench.progress(`${key}: ${contender} ${outcome.seconds.toFixed(3)} s`);
        return outcome;
      };

      const peers = { ...earlier[key] };
      for (const peer of PEERS) if (contenders.includes(peer)) peers[peer] = told(peer, await runPeer(peer, trial));
      if (save !== undefined) addSaved(save, key, peers);
      for (const input of settings.inputs ?? [undefined]) {
        const ours = contenders.includes("boostwood") ? told("boostwood", await runBoostwood(trial, input)) : undefined;
        results.push({ name: [settings.name, input].join(" ").trim(), threads, ours, peers });
      }
    }
  }
  report(bench, title, results);
}

function report(bench: Bench, title: string, results: readonly Result[]): void {
  const note = bench.flags.against && "NOT ONE RUN: the peers' figures were saved by an earlier one.";
  const figures = ({ ours, peers }: Result, figure: keyof Outcome): Row => ({
    boostwood: ours?.[figure],
    ...Object.fromEntries(PEERS.map((peer) => [peer, peers[peer]?.[figure]])),
  });
  const lead = ({ ours, peers }: Result, figure: keyof Outcome): number | undefined =>
    speedup(
      ours?.[figure],
      PEERS.map((peer) => peers[peer]?.[figure]),
    );
  const table = (figure: keyof Outcome, ratio: string): Row[] =>
    results.map((result) => ({
      case: result.name,
      threads: result.threads,
      ...figures(result, figure),
      [ratio]: lead(result, figure),
    }));

  bench.report({ title: `${title}: seconds`, rows: table("seconds", "faster"), ratios: ["faster"], note });
  bench.report({
    title: `${title}: peak MB above the input`,
    rows: table("megabytes", "leaner"),
    ratios: ["leaner"],
    note,
  });
  bench.report({
    title: `${title}: test loss`,
    rows: results
      .filter(({ name }, index) => results.findIndex((other) => other.name === name) === index)
      .map((result) => {
        const ratio = lead(result, "loss");
        return { case: result.name, ...figures(result, "loss"), "% above the best": percentAbove(ratio && 1 / ratio) };
      }),
    note,
  });
}

export function percentAbove(ratio: number | undefined): number | undefined {
  return ratio && Number((100 * (ratio - 1)).toFixed(2));
}

function readSaved(path: string): Saved {
  return JSON.parse(readFileSync(path, "utf8")) as Saved;
}

function addSaved(path: string, key: string, peers: PeerOutcomes): void {
  const saved = existsSync(path) ? readSaved(path) : {};
  writeFileSync(path, JSON.stringify({ ...saved, [key]: { ...saved[key], ...peers } }, undefined, 2));
}
