/** A tree booster that sees categories with many levels through their statistics. */
import { countUnits, makeFolds } from "@boostwood/core";
import type { Booster, BoostingContext, Dataset, Targets } from "@boostwood/core";
import { withCrosses, type Cross, type Feature, type FloatArray, type Schema } from "@boostwood/model";
import { categoryCounts, columnsOf, levelsOf } from "./levels.js";
import { lowering, type StandIn } from "./lower.js";
import { effectStatistic, sizeStatistic, type Statistic } from "./statistics.js";

export interface Encoding {
  /** The features that get statistics. */
  readonly features: readonly number[];
  /** They are known only by their statistics, and the trees number them after the features. */
  readonly crosses: readonly Cross[];
  /** Whether trees may also choose sets of those features' categories themselves. */
  readonly keepsCategories: boolean;
}

const FOLDS = 10;
/** Crosses are graded coarsely, since each of their sets is large. */
const GRADES = { feature: 15, cross: 4 };

function foldsOf(targets: Targets, seed: number): Int32Array[] {
  const folds = Math.min(FOLDS, countUnits(targets));
  if (folds < 2) return [new Int32Array(targets.rows).map((_, row) => row)];
  const foldBy = targets.groupStarts ? "grouped" : "stratified";
  return makeFolds(targets, { folds, foldBy, seed }).map(({ test }) => test);
}

/** By the column that each takes: the place of a category that is not kept, or else a new one. */
async function measure(
  { workspace, targets, outputs, gradients, hessians, seed }: BoostingContext<unknown>,
  schema: Schema,
  columns: readonly FloatArray[],
  encoding: Encoding,
): Promise<Map<number, StandIn & Statistic>> {
  const width = schema.features.length;
  const counts = categoryCounts(schema);
  const folds = foldsOf(targets, seed);
  const byOutput = Array.from({ length: outputs }, (_, output) => {
    const range = [output * targets.rows, (output + 1) * targets.rows];
    return { gradients: gradients.values.subarray(...range), hessians: hessians.values.subarray(...range) };
  });
  const standIns = new Map<number, StandIn & Statistic>();
  let next = width;
  for (const source of [...encoding.features, ...encoding.crosses.map((_, cross) => width + cross)]) {
    await workspace.breathe();
    const levels = levelsOf(columns[source], counts[source]);
    const grades = source < width ? GRADES.feature : GRADES.cross;
    const effects = byOutput.map((derivatives) => effectStatistic(levels, derivatives, folds, grades));
    [...effects, sizeStatistic(levels)].forEach((statistic, index) => {
      const replaces = index === 0 && source < width && !encoding.keepsCategories;
      standIns.set(replaces ? source : next++, { ...statistic, source });
    });
  }
  return standIns;
}

export function withStatistics(booster: Booster, encoding: Encoding): Booster {
  return {
    ...booster,
    async start(context) {
      const { dataset } = context;
      const { features } = dataset.schema;
      const schema = { ...dataset.schema, crosses: encoding.crosses };
      const crossed = ({ features }: Dataset): readonly FloatArray[] =>
        withCrosses(schema, features.rows, columnsOf(features)).values;
      await context.updateGradients();
      const trainingColumns = crossed(dataset);
      const standIns = await measure(context, schema, trainingColumns, encoding);

      const seen: Feature[] = [...features];
      for (const column of standIns.keys()) seen[column] = { name: `statistic ${column}`, type: "number" };
      const encode = (
        { targets }: Dataset,
        columns: readonly FloatArray[],
        gradesOf: (standIn: StandIn & Statistic) => Float64Array,
      ): Dataset => {
        const values = seen.map((_, column) =>
          standIns.has(column) ? gradesOf(standIns.get(column)!) : columns[column],
        );
        return {
          schema: { ...dataset.schema, features: seen },
          features: { kind: "columns", rows: targets.rows, columns: values.length, values },
          targets,
        };
      };
      const validation = context.validation.map((set) => {
        const columns = crossed(set.dataset);
        const lookUp = ({ source, ofLevel }: StandIn): Float64Array =>
          new Float64Array(columns[source]).map((code) => ofLevel[code >= 0 ? code + 1 : 0]);
        return { ...set, dataset: encode(set.dataset, columns, lookUp) };
      });
      const training = encode(dataset, trainingColumns, ({ ofRow }) => ofRow);
      const run = await booster.start({ ...context, dataset: training, validation });
      const lower = lowering(standIns);
      return {
        boost: (round) => run.boost(round),
        checkpoint() {
          const build = run.checkpoint();
          return () => {
            const learned = build();
            return { ...learned, trees: learned.trees.map(lower) };
          };
        },
      };
    },
  };
}
