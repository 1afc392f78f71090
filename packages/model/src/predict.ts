/** Prediction from the user's data and options. */
import type { KernelHost, KernelJob } from "./batch/jobs.js";
import { describe } from "./cells.js";
import type { ArrayRow, Data, FeatureMatrix, Label, RecordRow } from "./data.js";
import { encodeLazily } from "./encode.js";
import { singleRowEncoder } from "./encode-rows.js";
import type { ModelData, OutputTransform } from "./model-data.js";
import { predictorOf, type Predictor } from "./predictor.js";
import { firstRounds, treesOfRounds } from "./rounds.js";
import { checkOptionNames } from "./suggest.js";
import { applyTransform } from "./transform.js";

export interface PredictOptions {
  /** Uses only the first so many rounds. */
  readonly rounds?: number;
  /** Rows × outputs, added to the margins. */
  readonly offsets?: ArrayLike<number>;
}

/** Rows that are checked, and still to be predicted. */
export interface Batch {
  /** The work on them, for running on threads. Absent where that would gain nothing. */
  readonly jobs?: (host: KernelHost) => Iterable<KernelJob>;
  /** Rows × outputs. Computed on this thread unless the jobs were run. */
  result(): Float64Array;
}

function checkOffsets(offsets: ArrayLike<number>, length: number): void {
  if (offsets.length !== length) {
    throw new RangeError(`"offsets" must have ${length} values, one for each row and output, not ${offsets.length}.`);
  }
  for (let i = 0; i < length; i++) {
    if (!Number.isFinite(offsets[i]))
      throw new RangeError(`offsets[${i}] must be a finite number, not ${describe(offsets[i])}.`);
  }
}

/** `margins` are those from `first` on. */
function addOffsets(margins: Float64Array, offsets: ArrayLike<number> | undefined, first = 0): void {
  if (offsets) for (let i = 0; i < margins.length; i++) margins[i] += offsets[first + i];
}

/** Checks the options. Fewer rounds only stop early in the same layout, except in a forest, whose leaves change. */
function choosePredictor(data: ModelData, rows: number, options?: PredictOptions): [Predictor, treeCount: number] {
  checkOptionNames(options, ["rounds", "offsets"]);
  if (options?.offsets !== undefined) checkOffsets(options.offsets, rows * data.intercept.length);
  const rounds = options?.rounds;
  return [predictorOf(data.averaged ? firstRounds(data, rounds) : data), treesOfRounds(data, rounds)];
}

/** Without a `transform`, the result is the margins. */
export function startBatch(data: ModelData, rows: Data, options?: PredictOptions, transform?: OutputTransform): Batch {
  const input = encodeLazily(data.schema, rows);
  const [predictor, treeCount] = choosePredictor(data, input.rows, options);
  const outputs = data.intercept.length;
  const margins = new Float64Array(input.rows * outputs);
  function finish(start: number, end: number): void {
    const part = margins.subarray(start * outputs, end * outputs);
    addOffsets(part, options?.offsets, start * outputs);
    if (transform) applyTransform(transform, part, outputs);
  }
  let isDone = false;
  function* jobs(host: KernelHost): Iterable<KernelJob> {
    yield* predictor.jobs(input, treeCount, { margins, finish }, host);
    isDone = true;
  }
  return {
    jobs: predictor.isWorthThreads(input, treeCount) ? jobs : undefined,
    result() {
      if (!isDone) predictor.predictRows(input, treeCount, { margins, finish });
      return margins;
    },
  };
}

/** The margins, as rows × outputs, of rows that are already encoded. */
export function predictEncoded(data: ModelData, features: FeatureMatrix): Float64Array {
  const margins = new Float64Array(features.rows * data.intercept.length);
  predictorOf(data).predictRows(features, data.trees.length, { margins });
  return margins;
}

/** Allocates nothing in a call without options, except the result where there are several outputs. */
export function singleRowPredictor(
  data: ModelData,
): (row: RecordRow | ArrayRow, options?: PredictOptions) => number | Float64Array {
  const encode = singleRowEncoder(data.schema);
  const whole = predictorOf(data);
  const sums = new Float64Array(data.intercept.length);
  return (row, options) => {
    if (options === undefined) {
      whole.predictRow(encode(row), 0, data.trees.length, sums);
    } else {
      const [predictor, treeCount] = choosePredictor(data, 1, options);
      predictor.predictRow(encode(row), 0, treeCount, sums);
      addOffsets(sums, options?.offsets);
    }
    applyTransform(data.transform, sums, sums.length);
    return sums.length === 1 ? sums[0] : sums.slice();
  };
}

const numberedModels = new WeakMap<ModelData, ModelData>();

/** A model with an output for each tree, whose leaves hold their own node numbers. */
function withNumberedLeaves(data: ModelData): ModelData {
  const trees = data.trees.map((tree, output) => {
    return { ...tree, output, width: 1, linear: undefined, value: tree.threshold.map((_, node) => node) };
  });
  return { ...data, trees, intercept: new Float64Array(trees.length), linear: undefined };
}

export function predictLeaves(data: ModelData, rows: Data, options?: Pick<PredictOptions, "rounds">): Int32Array {
  checkOptionNames(options, ["rounds"]);
  const input = encodeLazily(data.schema, rows);
  const used = firstRounds(data, options?.rounds);
  if (!numberedModels.has(used)) numberedModels.set(used, withNumberedLeaves(used));
  const leaves = new Int32Array(input.rows * used.trees.length);
  predictorOf(numberedModels.get(used)!).predictRows(input, used.trees.length, { margins: leaves });
  return leaves;
}

export function classesOf({ classes }: ModelData): readonly Label[] {
  if (!classes) throw new TypeError("This model has no classes, so it cannot classify. Use predict.");
  return classes;
}

/** Each row's most likely class. A tie goes to the earlier one. */
export function classifyMargins(data: ModelData, margins: Float64Array): Label[] {
  const classes = classesOf(data);
  const outputs = data.intercept.length;
  const labels = new Array<Label>(margins.length / outputs);
  for (let row = 0, start = 0; row < labels.length; row++, start += outputs) {
    let best = outputs === 1 ? Number(margins[row] > 0) : 0;
    for (let output = 1; output < outputs; output++) if (margins[start + output] > margins[start + best]) best = output;
    labels[row] = classes[best];
  }
  return labels;
}
