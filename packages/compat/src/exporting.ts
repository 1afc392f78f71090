/** What the exporters share. */
import { LEAF, type Model, type ModelData, type Tree } from "@boostwood/model";
import { float32AtMost } from "./float32.js";
import { blankTree, range } from "./importing.js";

export function dataOf(model: Model | ModelData): ModelData {
  const data = (model as Model | undefined)?.data ?? (model as ModelData | undefined);
  if (!data?.schema) throw new TypeError("the first argument must be a model from train or loadModel");
  return data;
}

/** Calls `visit` for each split. */
export function forEachSplit(trees: readonly Tree[], visit: (tree: Tree, node: number) => void): void {
  for (const tree of trees) {
    for (let node = 0; node < tree.feature.length; node++) if (tree.feature[node] !== LEAF) visit(tree, node);
  }
}

export function refuseCrosses({ schema: { features, crosses = [] }, trees }: ModelData): void {
  forEachSplit(trees, (tree, node) => {
    if (tree.feature[node] < features.length) return;
    const names = crosses[tree.feature[node] - features.length].features.map((index) => `"${features[index].name}"`);
    throw new Error(
      `it splits on a combination of ${names.join(" and ")}. Train with crosses: false, or export to ONNX`,
    );
  });
}

export function refuseLinearLeaves({ trees }: ModelData): void {
  if (trees.some((tree) => tree.linear))
    throw new Error("it has linear leaves. Train without linearLeaves, or export to LightGBM");
}

/** From here up, a float32 skips whole numbers. */
const FLOAT32_WHOLE_NUMBERS = 2 ** 24;
/** Thresholds this close are one number, computed in two ways. */
const SAME_THRESHOLD = 1e-12;

/** Refuses a model that tells apart values that float32 cannot, such as timestamps a second apart. */
export function refuseFineThresholds({ schema, trees }: ModelData, remedy: string): void {
  const seen = new Map<number, Map<number, number>>();
  forEachSplit(trees, (tree, node) => {
    const feature = tree.feature[node];
    const threshold = tree.threshold[node];
    if (tree.categories?.has(node) || !Number.isFinite(threshold)) return;
    if (!seen.has(feature)) seen.set(feature, new Map());
    const byFloat32 = seen.get(feature)!;
    const rounded = float32AtMost(threshold);
    const other = byFloat32.get(rounded) ?? threshold;
    byFloat32.set(rounded, threshold);

    const margin = Math.abs(threshold) * SAME_THRESHOLD;
    const onBoundary = Math.fround(threshold - margin) !== Math.fround(threshold + margin);
    if (Math.abs(other - threshold) > margin || (Math.abs(threshold) >= FLOAT32_WHOLE_NUMBERS && !onBoundary)) {
      throw new Error(
        `it splits "${schema.features[feature].name}" at ${threshold}, more finely than float32 inputs allow. ${remedy}`,
      );
    }
  });
}

export function toFloat32(value: number): number {
  const rounded = Math.fround(value);
  if (Number.isFinite(rounded)) return rounded;
  throw new Error(`it holds the value ${value}, which is too large for float32`);
}

/**
 * The trees in the one shape that every target takes: rounds of one tree for each output in turn, with a single value
 * in a leaf and `bias` added to the first round. There is at least one round, and all margins are multiplied by `scale`.
 */
export function evenRounds({ trees }: ModelData, bias: ArrayLike<number>, scale = 1): Tree[] {
  const byOutput = Array.from(bias, (): Tree[] => []);
  for (const tree of trees) for (let k = 0; k < tree.width; k++) byOutput[tree.output + k].push(tree);
  const rounds = byOutput.reduce((most, own) => Math.max(most, own.length), 1);
  return range(rounds).flatMap((round) =>
    byOutput.map((own, output) => {
      const shift = round === 0 ? bias[output] : 0;
      return singleOutput(own[round] ?? constantTree(output), output, (value) => (value + shift) * scale, scale);
    }),
  );
}

const constantTree = (output: number): Tree => ({ ...blankTree(1, output, 1), cover: Float64Array.of(1) });

/** A split's value becomes the mean of its leaves, which the libraries show in their plots. */
function singleOutput(tree: Tree, output: number, adjust: (value: number) => number, scale: number): Tree {
  const { feature, left, right, cover, width } = tree;
  const value = new Float64Array(feature.length);
  for (let node = feature.length - 1; node >= 0; node--) {
    if (feature[node] === LEAF) value[node] = adjust(tree.value[node * width + output - tree.output]);
    else {
      const share = cover[left[node]] / (cover[left[node]] + cover[right[node]]) || 0;
      value[node] = share * value[left[node]] + (1 - share) * value[right[node]];
    }
  }
  const linear = [...(tree.linear ?? [])].map(
    ([node, leaf]) =>
      [
        node,
        { ...leaf, constant: adjust(leaf.constant), coefficients: leaf.coefficients.map((each) => each * scale) },
      ] as const,
  );
  return { ...tree, output, width: 1, value, ...(tree.linear && { linear: new Map(linear) }) };
}
