/** The smallest plugins that exercise the loop, so that these tests need no other package. */

const weightOf = (targets, row) => targets.weights?.[row] ?? 1;

function weightedMean(targets, valueOf) {
  let [sum, total] = [0, 0];
  for (let row = 0; row < targets.rows; row++) {
    sum += weightOf(targets, row) * valueOf(row);
    total += weightOf(targets, row);
  }
  return sum / total;
}

export const mse = {
  name: "mse",
  direction: "minimize",
  evaluate: ({ targets, predictions }) => weightedMean(targets, (row) => (predictions[row] - targets.labels[row]) ** 2),
};

export const squared = {
  spec: { name: "squared" },
  task: "regression",
  transform: { type: "identity" },
  metric: mse,
  outputs: (targets) => targets.labelColumns,
  intercept: (targets) =>
    Float64Array.from({ length: targets.labelColumns }, (_, output) =>
      weightedMean(targets, (row) => {
        const index = output * targets.rows + row;
        return targets.labels[index] - (targets.offsets?.[index] ?? 0);
      }),
    ),
  start:
    ({ targets, margins, gradients, hessians }) =>
    () => {
      margins.values.forEach((margin, index) => {
        hessians.values[index] = weightOf(targets, index % targets.rows);
        gradients.values[index] = hessians.values[index] * (margin - targets.labels[index]);
      });
    },
};

/** Squared error on class indices: enough to see how labels are encoded. */
export const forTask = (task) => ({ ...squared, task });

const valueAt = (features, row) =>
  features.kind === "dense" ? features.values[row * features.columns] : features.values[0][row];

/** Each round is one split of the first feature at `threshold`, for one output. */
export const stumps = {
  name: "stumps",
  options: {
    learningRate: { type: "number", above: 0, default: 0.5, help: "" },
    threshold: { type: "number", default: 0.5, help: "" },
    l2: { type: "number", min: 0, default: 0, inWeights: true, help: "" },
  },
  async start(context) {
    const { dataset, settings, margins, gradients, hessians, validation } = context;
    const sideOf = (features, row) => Number(valueAt(features, row) > settings.threshold);
    const trees = [];
    return {
      async boost() {
        await context.updateGradients();
        const [sums, totals] = [
          [0, 0],
          [1e-300, 1e-300],
        ];
        for (let row = 0; row < dataset.targets.rows; row++) {
          sums[sideOf(dataset.features, row)] += gradients.values[row];
          totals[sideOf(dataset.features, row)] += hessians.values[row];
        }
        const leaves = sums.map((sum, side) => (-settings.learningRate * sum) / (totals[side] + settings.l2));
        for (const set of [{ dataset, margins }, ...validation]) {
          const { features } = set.dataset;
          for (let row = 0; row < features.rows; row++) set.margins.values[row] += leaves[sideOf(features, row)];
        }
        trees.push({
          output: 0,
          width: 1,
          feature: Int32Array.of(0, -1, -1),
          threshold: Float64Array.of(settings.threshold, 0, 0),
          missingLeft: Uint8Array.of(1, 0, 0),
          left: Int32Array.of(1, -1, -1),
          right: Int32Array.of(2, -1, -1),
          value: Float64Array.of(0, ...leaves),
          cover: Float64Array.of(totals[0] + totals[1], ...totals),
          gain: new Float64Array(3),
        });
      },
      checkpoint() {
        const count = trees.length;
        return () => ({ trees: trees.slice(0, count), roundEnds: Array.from({ length: count }, (_, at) => at + 1) });
      },
    };
  },
};

export const plugins = { booster: stumps, objective: squared, threads: 1 };

/** `y` is 10 where `x` is 1, and 0 where it is 0. */
export const steps = (rows = 20) => Array.from({ length: rows }, (_, row) => ({ x: row % 2, y: 10 * (row % 2) }));
