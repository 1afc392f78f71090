/** Seeded synthetic problems. */
import type { DenseMatrix, SparseMatrix } from "boostwood";
import type { Matrix, Problem, Sample, Task } from "./problem.js";

interface Size {
  /** Rows to train on. */
  readonly rows: number;
  readonly columns: number;
  readonly testRows?: number;
  /** 0 is regression. Default: 2. */
  readonly classes?: number;
  readonly weighted?: boolean;
  readonly seed?: number;
}

export interface Shape extends Size {
  /** The share of cells that are NaN. */
  readonly missing?: number;
  /** The last columns are categorical, with this many categories each. */
  readonly categories?: readonly number[];
  /** The columns are one-hot groups of this width. */
  readonly oneHot?: number;
}

export interface SparseShape extends Size {
  /** The share of cells that are stored. */
  readonly density: number;
}

export interface Random {
  /** From 0 up to 1. */
  readonly uniform: () => number;
  readonly normal: () => number;
}

export function seededRandom(seed: number): Random {
  let state = seed;
  function uniform(): number {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    const remixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((remixed ^ (remixed >>> 16)) >>> 0) / 2 ** 32;
  }
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

/** Float32 features, normal unless the shape says otherwise. */
export function synthetic(shape: Shape): Problem {
  const { columns, missing = 0, categories = [], oneHot } = shape;
  const random = seededRandom(shape.seed ?? 1);
  const numeric = columns - categories.length;
  const effects = categories.map((count) => Float32Array.from({ length: count }, random.normal));
  // Squaring makes low codes common and high codes rare, as in real tables.
  const drawCode = (count: number): number => Math.floor(random.uniform() ** 2 * count);

  function drawRow(cells: Float32Array, signal: Float32Array): void {
    if (oneHot === undefined) {
      for (let column = 0; column < numeric; column++) cells[column] = random.normal();
    } else {
      for (let first = 0; first < numeric; first += oneHot) {
        cells[first + drawCode(Math.min(oneHot, numeric - first))] = 1;
      }
    }
    signal.set(cells);
    effects.forEach((effect, index) => {
      const code = drawCode(effect.length);
      cells[numeric + index] = code;
      signal[numeric + index] = effect[code];
    });
    for (let column = 0; missing > 0 && column < columns; column++) {
      if (random.uniform() < missing) [cells[column], signal[column]] = [NaN, 0];
    }
  }

  const drawLabel = labeller(shape, spread(columns), random);
  const categorical = categories.map((_, index) => numeric + index);
  return problemOf(shape, categorical, random, (labels): DenseMatrix => {
    const rows = labels.length;
    const values = new Float32Array(rows * columns);
    const signal = new Float32Array(columns);
    for (let row = 0; row < rows; row++) {
      drawRow(values.subarray(row * columns, (row + 1) * columns), signal);
      labels[row] = drawLabel(signal);
    }
    return { kind: "dense", rows, columns, values };
  });
}

/** Positive values in CSR form. Early columns are commoner, like words in texts, and decide the label. */
export function sparseSynthetic(shape: SparseShape): Problem<SparseMatrix> {
  const { columns, density } = shape;
  const random = seededRandom(shape.seed ?? 1);
  const stored = Math.max(1, Math.round(columns * density));
  const telling = spread(Math.min(columns, 2 * stored));
  const drawLabel = labeller(shape, telling, random);

  return problemOf(shape, [], random, (labels): SparseMatrix => {
    const rows = labels.length;
    const rowStarts = Int32Array.from({ length: rows + 1 }, (_, row) => row * stored);
    const indices = new Int32Array(rows * stored);
    const values = Float32Array.from(indices, () => 0.5 + 2 * random.uniform());
    const signal = new Float32Array(columns);
    for (let row = 0; row < rows; row++) {
      const chosen = new Set<number>();
      while (chosen.size < stored) chosen.add(Math.floor(random.uniform() ** 3 * columns));
      const rowIndices = Int32Array.from(chosen).sort();
      indices.set(rowIndices, rowStarts[row]);
      rowIndices.forEach((column, entry) => (signal[column] = values[rowStarts[row] + entry]));
      labels[row] = drawLabel(signal);
      for (const column of rowIndices) signal[column] = 0;
    }
    return { kind: "sparse", rows, columns, rowStarts, indices, values };
  });
}

/** `draw` fills in the labels and returns their rows. */
function problemOf<Data extends Matrix>(
  { rows, testRows = 20_000, classes = 2, weighted }: Size,
  categorical: readonly number[],
  random: Random,
  draw: (labels: Float64Array) => Data,
): Problem<Data> {
  function sample(count: number): Sample<Data> {
    const labels = new Float64Array(count);
    return { data: draw(labels), labels };
  }
  const task: Task = classes === 0 ? "regression" : classes === 2 ? "binary" : "multiclass";
  const [test, train] = [sample(testRows), sample(rows)];
  const weights = weighted ? train.labels.map(() => 0.25 + 1.5 * random.uniform()) : undefined;
  return { task, classes, categorical, train: { ...train, weights }, test };
}

/** Up to 20 columns, evenly spaced and ending with the last. */
function spread(columns: number): number[] {
  const count = Math.min(columns, 20);
  return Array.from({ length: count }, (_, index) => Math.ceil(((index + 1) * columns) / count) - 1);
}

/** A noisy label from a sum of slopes, waves and products of the `telling` columns. */
function labeller({ classes = 2 }: Size, telling: readonly number[], random: Random): (row: Float32Array) => number {
  const terms = new Float64Array(telling.length);
  const scale = 3 / Math.sqrt(telling.length);
  const slopes = Array.from({ length: classes > 2 ? classes : 1 }, () => terms.map(() => scale * random.normal()));
  const gumbel = (): number => -Math.log(-Math.log(random.uniform()));

  return (row) => {
    for (let term = 0; term < terms.length; term++) {
      const value = row[telling[term]];
      terms[term] = term % 3 === 0 ? value : term % 3 === 1 ? Math.sin(2 * value) : value * row[telling[term - 2]];
    }
    const scores = slopes.map((slope) => slope.reduce((sum, factor, term) => sum + factor * terms[term], 0));
    if (classes === 0) return scores[0] + random.normal();
    // The largest of the scores plus Gumbel noise is a draw from their softmax.
    const noisy = (classes === 2 ? [0, scores[0]] : scores).map((score) => score + gumbel());
    return noisy.indexOf(Math.max(...noisy));
  };
}
