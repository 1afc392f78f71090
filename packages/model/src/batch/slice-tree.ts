/** One tree as kernels/trees.ts runs it: splits on whole masks at the top, and forks for single rows below. */
import { ForkLayout, LinearLeafLayout, LinearTermLayout, type SlicedTreeLayout } from "../generated/kernels.js";
import { LEAF, type Tree } from "../model-data.js";
import { MASK_BYTES, writeStruct, type Fields, type Image } from "./image.js";

/** A row's exit is a byte. */
const MAX_EXITS = 256;
/** In a larger tree, a split that fewer of the training rows reached is cheaper as a fork. */
const LEAST_SPLIT_SHARE = 1 / 128;

/** Takes the nodes breadth first. Each `Split` is two words: its condition, then its two 16-bit destinations. */
function sliceTop(tree: Tree, conditionOf: (node: number) => number): { splits: Uint32Array; exits: number[] } {
  const { feature, left, right, cover } = tree;
  const leastCover = feature.length < 2 * MAX_EXITS ? -Infinity : cover[0] * LEAST_SPLIT_SHARE;
  const inner: number[] = [];
  const exits: number[] = [];
  const destinationOf = (node: number): number => {
    const isExit = feature[node] === LEAF || cover[node] < leastCover || inner.length === MAX_EXITS - 1;
    return ((isExit ? exits.push(node) : MAX_EXITS + inner.push(node)) - 1) * MASK_BYTES;
  };
  const words: number[] = [];
  destinationOf(0);
  for (const node of inner)
    words.push(conditionOf(node), destinationOf(left[node]) | (destinationOf(right[node]) << 16));
  return { splits: new Uint32Array(words), exits };
}

/** Appends the forks below the exits, and then what each exit leads to. */
function addForks(
  image: Image,
  { feature, left, right }: Tree,
  exits: readonly number[],
  conditionOf: (node: number) => number,
): { exits: number; leaves: number[] } {
  const { size, fields } = ForkLayout;
  const view = new DataView(new ArrayBuffer(((feature.length + 1) / 2 - exits.length) * size));
  const start = image.append(view);
  const forks: number[] = [];
  const leaves: number[] = [];
  const link = (node: number): number =>
    feature[node] === LEAF ? ~(leaves.push(node) - 1) : start + (forks.push(node) - 1) * size;
  const links = Int32Array.from(exits, link);
  for (let fork = 0; fork < forks.length; fork++) {
    const node = forks[fork];
    view.setUint32(fork * size + fields.condition.offset, conditionOf(node), true);
    view.setInt32(fork * size + fields.left.offset, link(left[node]), true);
    view.setInt32(fork * size + fields.right.offset, link(right[node]), true);
  }
  return { exits: image.append(links), leaves };
}

function addLinearLeaves(image: Image, { linear, value }: Tree, leaves: readonly number[]): number {
  const termCounts = leaves.map((node) => linear?.get(node)?.features.length ?? 0);
  const bytes = termCounts.reduce((total, count) => total + LinearLeafLayout.size + count * LinearTermLayout.size, 0);
  const view = new DataView(new ArrayBuffer(bytes));
  const start = image.append(view);
  let end = 0;
  const offsets = Uint32Array.from(leaves, (node, index) => {
    const leaf = linear?.get(node);
    const offset = start + end;
    writeStruct(view, end, LinearLeafLayout, { constant: leaf?.constant ?? value[node], termCount: termCounts[index] });
    end += LinearLeafLayout.size;
    leaf?.features.forEach((column, term) => {
      writeStruct(view, end, LinearTermLayout, { column, coefficient: leaf.coefficients[term] });
      end += LinearTermLayout.size;
    });
    return offset;
  });
  return image.append(offsets);
}

export function addTree(
  image: Image,
  tree: Tree,
  conditionOf: (node: number) => number,
): Fields<typeof SlicedTreeLayout> {
  const { output, width, feature, value, linear } = tree;
  const top = sliceTop(tree, conditionOf);
  const splits = image.append(top.splits);
  const endsInLeaves = !linear?.size && top.exits.every((node) => feature[node] === LEAF);
  const { exits, leaves } = endsInLeaves
    ? { exits: 0, leaves: top.exits }
    : addForks(image, tree, top.exits, conditionOf);
  const values = new Float64Array(width * leaves.length);
  for (let i = 0; i < width; i++) {
    for (let leaf = 0; leaf < leaves.length; leaf++) values[i * leaves.length + leaf] = value[leaves[leaf] * width + i];
  }
  return {
    splits,
    splitCount: top.exits.length - 1,
    exits,
    values: image.append(values),
    leafCount: leaves.length,
    linearLeaves: linear?.size ? addLinearLeaves(image, tree, leaves) : 0,
    output,
    width,
  };
}
