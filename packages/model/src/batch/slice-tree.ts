/** One tree as kernels/trees.ts runs it: splits on whole masks at the top, and forks for single rows below. */
import { ForkLayout, LinearLeafLayout, LinearTermLayout, type SlicedTreeLayout } from "../generated/kernels.js";
import { LEAF, type Tree } from "../model-data.js";
import { MASK_BYTES, roundUp, writeStruct, type Fields, type Image } from "./image.js";

/** A row's exit is a byte. */
const MAX_EXITS = 256;
/** In a larger tree, a split that fewer of the training rows reached is cheaper as a fork. */
const LEAST_SPLIT_SHARE = 1 / 128;

interface Top {
  /** Two words a `Split`. */
  readonly splits: Uint32Array;
  /** The nodes by which rows leave the top, and where their masks are. */
  readonly exits: number[];
  readonly exitRows: Uint16Array;
}

/** Takes the nodes breadth first, which is the order of their masks. */
function sliceTop(tree: Tree, conditionOf: (node: number) => number): Top {
  const { feature, left, right, cover } = tree;
  const leastCover = feature.length < 2 * MAX_EXITS ? -Infinity : cover[0] * LEAST_SPLIT_SHARE;
  const nodes = [0];
  const words: number[] = [];
  const exits: number[] = [];
  const exitRows = new Uint16Array(roundUp(Math.min(MAX_EXITS, (feature.length + 1) / 2), 8));
  for (let place = 0; place < nodes.length; place++) {
    const node = nodes[place];
    const rows = (place + 1) * MASK_BYTES;
    if (feature[node] === LEAF || cover[node] < leastCover || nodes.length === 2 * MAX_EXITS - 1) {
      exitRows[exits.push(node) - 1] = rows;
    } else {
      words.push(conditionOf(node), rows);
      nodes.push(left[node], right[node]);
    }
  }
  return { splits: new Uint32Array(words), exits, exitRows };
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
  const exitRows = image.append(top.exitRows);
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
    exitRows,
    exits,
    values: image.append(values),
    leafCount: leaves.length,
    linearLeaves: linear?.size ? addLinearLeaves(image, tree, leaves) : 0,
    output,
    width,
  };
}
