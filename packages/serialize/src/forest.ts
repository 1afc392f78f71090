/** All trees as a few long sections. Nodes are numbered through the forest, and store only what their kind uses. */
import { LEAF, type LinearLeaf, type Tree } from "@boostwood/model";
import { damaged, type NumberArray } from "./document.js";
import type { SectionReader } from "./sections.js";
import { byRisingNode, listSets, setAt } from "./set-list.js";

type SplitField = "threshold" | "missingLeft" | "left" | "right" | "gain";
const SPLIT_FIELDS: readonly SplitField[] = ["threshold", "missingLeft", "left", "right", "gain"];

function concatenate(arrays: readonly ArrayLike<number>[]): Float64Array {
  const all = new Float64Array(arrays.reduce((total, array) => total + array.length, 0));
  let end = 0;
  for (const array of arrays) all.set(array, (end += array.length) - array.length);
  return all;
}

/** The entries of a field that belong to leaves, or to splits. */
function entriesOf(trees: readonly Tree[], field: SplitField | "value", ofLeaves: boolean): Float64Array {
  const all = concatenate(trees.map((tree) => tree[field]));
  let from = 0;
  let kept = 0;
  for (const tree of trees) {
    const width = field === "value" ? tree.width : 1;
    for (let node = 0; node < tree.feature.length; node++, from += width) {
      if ((tree.feature[node] === LEAF) === ofLeaves) for (let i = 0; i < width; i++) all[kept++] = all[from + i];
    }
  }
  return all.subarray(0, kept);
}

export function writeForest(trees: readonly Tree[]): ArrayLike<number>[] {
  const { sets, uses } = listSets(trees);
  const leaves = trees.flatMap((tree) => byRisingNode(tree.linear));
  return [
    trees.map((tree) => tree.feature.length),
    trees.map((tree) => tree.output),
    trees.map((tree) => tree.width),
    concatenate(trees.map((tree) => tree.feature)),
    concatenate(trees.map((tree) => tree.cover)),
    ...SPLIT_FIELDS.map((field) => entriesOf(trees, field, false)),
    entriesOf(trees, "value", true),

    sets.map((codes) => codes.length),
    concatenate(sets),
    uses.map((nodes) => nodes.length),
    uses.flat().map(({ node }) => node),
    uses.flat().map(({ set }) => set),

    trees.map((tree) => tree.linear?.size ?? 0),
    leaves.map(([node]) => node),
    leaves.map(([, leaf]) => leaf.constant),
    leaves.map(([, leaf]) => leaf.features.length),
    concatenate(leaves.map(([, leaf]) => leaf.features)),
    concatenate(leaves.map(([, leaf]) => leaf.coefficients)),
  ];
}

type ByNode<T> = (Map<number, T> | undefined)[];

/** Reads which nodes of each tree have an entry. `readEntries` then reads what the entries hold. */
function readByNode<T>(
  reader: SectionReader,
  name: string,
  trees: number,
  readEntries: (count: number) => T[],
): ByNode<T> {
  const starts = reader.starts(`counts of ${name}`, trees);
  const nodes = reader.integers(`nodes of ${name}`, starts[trees]);
  const entries = readEntries(nodes.length);
  return Array.from({ length: trees }, (_, tree) => {
    const own = entries.slice(starts[tree], starts[tree + 1]);
    return own.length > 0 ? new Map(own.map((entry, i) => [nodes[starts[tree] + i], entry])) : undefined;
  });
}

function cut<T extends NumberArray>(values: T, starts: readonly number[]): T[] {
  return starts.slice(1).map((end, i) => values.subarray(starts[i], end) as T);
}

function readCategories(reader: SectionReader, trees: number): ByNode<Int32Array> {
  const starts = reader.starts("sizes of category sets");
  const sets = cut(reader.integers("category codes", starts.at(-1)), starts);
  return readByNode(reader, "category splits", trees, (count) =>
    Array.from(reader.integers("sets of category splits", count), (set) => setAt(sets, set)),
  );
}

function readLinearLeaves(reader: SectionReader, trees: number): ByNode<LinearLeaf> {
  return readByNode(reader, "linear leaves", trees, (count) => {
    const constants = reader.floats("constants of linear leaves", count);
    const starts = reader.starts("sizes of linear leaves", count);
    const features = cut(reader.integers("features of linear leaves", starts[count]), starts);
    const coefficients = cut(reader.floats("coefficients of linear leaves", starts[count]), starts);
    return Array.from(constants, (constant, i) => ({ constant, features: features[i], coefficients: coefficients[i] }));
  });
}

function readSplits(reader: SectionReader, feature: Int32Array): Pick<Tree, SplitField> {
  const nodes = feature.length;
  let splits = 0;
  for (let node = 0; node < nodes; node++) splits += Number(feature[node] !== LEAF);
  const thresholds = reader.numbers("thresholds", splits);
  const sides = reader.numbers("sides for missing values", splits, 1);
  const lefts = reader.integers("left children", splits);
  const rights = reader.integers("right children", splits);
  const gains = reader.numbers("gains", splits);

  const [threshold, gain] = [new Float64Array(nodes), new Float64Array(nodes)];
  const [left, right] = [new Int32Array(nodes).fill(LEAF), new Int32Array(nodes).fill(LEAF)];
  const missingLeft = new Uint8Array(nodes);
  for (let node = 0, split = 0; node < nodes; node++) {
    if (feature[node] === LEAF) continue;
    threshold[node] = thresholds[split];
    missingLeft[node] = sides[split];
    left[node] = lefts[split];
    right[node] = rights[split];
    gain[node] = gains[split++];
  }
  return { threshold, missingLeft, left, right, gain };
}

/** Puts each leaf's values at its node. Returns where the next tree's values start. */
function placeValues(
  feature: Int32Array,
  width: number,
  stored: NumberArray,
  from: number,
  value: Float64Array,
): number {
  for (let node = 0; node < feature.length; node++) {
    if (feature[node] === LEAF) for (let i = 0; i < width; i++) value[node * width + i] = stored[from++];
  }
  return from;
}

export function readForest(reader: SectionReader): Tree[] {
  const starts = reader.starts("tree sizes");
  const count = starts.length - 1;
  const outputs = reader.integers("tree outputs", count);
  const widths = Array.from(reader.integers("tree widths", count));
  if (widths.some((width) => width < 1)) throw damaged("a tree adds to no output");
  const features = reader.integers("features of the nodes", starts[count]);
  const covers = reader.floats("covers", starts[count]);
  const splits = readSplits(reader, features);
  // A tree of n nodes has (n + 1) / 2 leaves, so the file's own size bounds what is allocated for values.
  const valueCount = widths.reduce(
    (total, width, tree) => total + (width * (starts[tree + 1] - starts[tree] + 1)) / 2,
    0,
  );
  const stored = reader.numbers("leaf values", valueCount);
  const values = new Float64Array(valueCount * 2);

  const categories = readCategories(reader, count);
  const linear = readLinearLeaves(reader, count);

  let nextStored = 0;
  let nextValue = 0;
  return widths.map((width, tree) => {
    const own = <T extends NumberArray>(array: T): T => array.subarray(starts[tree], starts[tree + 1]) as T;
    const feature = own(features);
    const value = values.subarray(nextValue, (nextValue += feature.length * width));
    nextStored = placeValues(feature, width, stored, nextStored, value);
    return {
      output: outputs[tree],
      width,
      feature,
      threshold: own(splits.threshold),
      missingLeft: own(splits.missingLeft),
      left: own(splits.left),
      right: own(splits.right),
      value,
      cover: own(covers),
      gain: own(splits.gain),
      ...(categories[tree] && { categories: categories[tree] }),
      ...(linear[tree] && { linear: linear[tree] }),
    };
  });
}
