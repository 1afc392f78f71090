/** A search for the booster's settings, scored by cross-validation. */
import {
  boosterSettings,
  checkOptions,
  fit,
  localExecutor,
  planExperiment,
  seededRandom,
  trainOptions,
  withRunner,
} from "@boostwood/core";
import type {
  ExperimentOptions,
  JobSettings,
  Options,
  OptionTable,
  PreparedDataset,
  TrainOptions,
} from "@boostwood/core";
import { createModel, type Data, type Model } from "@boostwood/model";
import { pointsNear, spreadPoints } from "./points.js";
import { rank, runBatch, scoreEntrant, type Entrant, type Race, type Trial } from "./race.js";
import { gridOf, settingsAt, settleSpace, type Point, type Space } from "./space.js";

export const searchOptions = {
  trials: { type: "integer", min: 1, default: 30, help: "The most settings that a search tries" },
  prune: {
    type: "boolean",
    default: true,
    help: "Drop the worse half of the trials after each of the first two folds",
  },
} as const satisfies OptionTable;

export interface SearchOptions extends ExperimentOptions, Options<typeof searchOptions> {
  /** Default: the usual options of a built-in booster, except those that are set. */
  readonly space?: Space;
  /** Called when a trial ends or is dropped. */
  readonly onTrial?: (trial: Trial) => void;
}

export const searchOptionNames = [...Object.keys(searchOptions), "space", "onTrial"];

export interface Search {
  readonly metric: string;
  /** Best first. */
  readonly trials: readonly Trial[];
  /** The best trial's settings and rounds, to pass to `train`. */
  readonly best: JobSettings;
  /** Trained with those on all rows. */
  readonly model: Model;
}

/** What a trial runs with if its rounds are open. */
const OPEN_ROUNDS = { rounds: 2000, earlyStopping: 30 };
/** Half of the trials are spread over the space, and the others look ever closer to the best. */
const BATCHES = [
  { end: 0.5, reach: 1 },
  { end: 0.75, reach: 0.4 },
  { end: 1, reach: 0.2 },
];
const LEADERS = 3;

interface Drawn extends Entrant {
  readonly point: Point;
}

async function search(
  space: Space,
  count: number,
  seed: number,
  race: Race,
  settingsOf: (point: Point) => JobSettings,
): Promise<Trial[]> {
  const random = seededRandom(seed);
  const field: Drawn[] = [];
  const standings = (): Trial[] =>
    rank(
      field.map((entrant) => scoreEntrant(entrant, race)),
      race.metric,
    );
  const enter = async (points: readonly Point[]): Promise<void> => {
    const first = field.length;
    for (const point of points) {
      const settings = settingsOf(point);
      if (field.some((other) => JSON.stringify(other.settings) === JSON.stringify(settings))) continue;
      field.push({ trial: field.length + 1, point, settings, results: [] });
    }
    await runBatch(field.slice(first), field, race);
  };

  const grid = gridOf(space, count);
  if (grid) await enter(grid);
  for (const { end, reach } of grid ? [] : BATCHES) {
    const size = Math.ceil(end * count) - field.length;
    const leaders = standings()
      .slice(0, LEADERS)
      .map(({ trial }) => field[trial - 1].point);
    await enter(
      leaders.length > 0
        ? pointsNear(leaders, size, reach, random)
        : spreadPoints(size, Object.keys(space).length, random),
    );
  }
  return standings();
}

export async function tune<Table extends OptionTable>(
  data: Data | PreparedDataset,
  given: TrainOptions<Table> & SearchOptions,
): Promise<Search> {
  const options = given as TrainOptions & SearchOptions;
  const { trials: count, prune } = checkOptions(searchOptions, options);
  const { experiment, settings } = planExperiment(data, options, searchOptionNames);
  const { dataset, folds, plugins } = experiment;
  const { executor = localExecutor, threads, signal, onTrial, seed = 0 } = options;
  const table = { ...plugins.booster.options, rounds: { ...trainOptions.rounds, min: 1 } };
  const space = settleSpace(options.space, dataset, options, table);

  const areRoundsOpen = options.rounds === undefined && !("rounds" in space);
  const fixed = areRoundsOpen
    ? { ...settings, ...OPEN_ROUNDS, earlyStopping: options.earlyStopping ?? OPEN_ROUNDS.earlyStopping }
    : settings;
  const settingsOf = (point: Point): JobSettings => {
    const chosen = settingsAt(space, point, table);
    boosterSettings(dataset, { ...options, ...chosen });
    return chosen;
  };
  const [metric] = plugins.metrics!;
  // With a cache, each fold is binned once for all trials.
  const cached = { ...experiment, dataset: { ...dataset, cache: dataset.cache ?? new Map() } };
  const trials = await withRunner(executor, cached, (runner) => {
    const runFold: Race["runFold"] = (chosen, fold) =>
      runner.run({ fold, settings: { ...fixed, ...chosen } }, { threads, signal });
    const stopsEarly = fixed.earlyStopping !== undefined;
    return search(space, count, seed, { folds: folds.length, metric, prune, stopsEarly, runFold, onTrial }, settingsOf);
  });
  if (Number.isNaN(trials[0].score)) throw new RangeError(`The metric "${metric.name}" is undefined on every fold.`);

  const best = { ...trials[0].settings, rounds: trials[0].rounds };
  const model = await fit(
    { dataset, validation: [] },
    { ...options, ...best, earlyStopping: undefined, trainingMetrics: false },
  );
  return { metric: metric.name, trials, best, model: createModel(model) };
}
