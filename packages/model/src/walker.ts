/** A forest laid out for one row at a time, in plain JavaScript. */
import { memberRow, type CategorySets, type SetGroup } from "./category-sets.js";
import type { FloatArray } from "./data.js";
import { LEAF, type ModelData, type Tree } from "./model-data.js";
import { linearLeafValue } from "./walk.js";

/** Trees walked in step. Each step waits for two loads and a comparison, which the other trees' steps fill. */
const LANES = 4;

/**
 * A node is four words: a float64 threshold, its `test`, and its left child, which the right child follows. A node is
 * known by the index of its first word. A leaf is its own left child, and sends every value there.
 */
const NODE_WORDS = 4;
/** The column, doubled, plus 1 if missing values go right. For a category set: the number of its bit, inverted. */
const TEST = 2;
const LEFT = 3;

function step(
  words: Int32Array,
  thresholds: Float64Array,
  bits: Int32Array,
  node: number,
  row: FloatArray,
  start: number,
): number {
  const test = words[node + TEST];
  let goesRight: number;
  if (test < 0) {
    goesRight = ~(bits[~test >> 5] >> ~test) & 1;
  } else {
    const value = row[start + (test >> 1)];
    goesRight = +(value > thresholds[node >> 1]) | (+(value !== value) & test);
  }
  return words[node + LEFT] + (goesRight << 2);
}

export class Walker {
  private readonly trees: readonly Tree[];
  private readonly words: Int32Array;
  private readonly thresholds: Float64Array;
  /** By node: its number in its own tree, and a plain leaf's value. */
  private readonly numbers: Int32Array;
  private readonly values: Float64Array;
  /** By tree. The last tree fills up the last lanes. */
  private readonly roots: Int32Array;
  private readonly leaves: Int32Array;
  /** By tree: its output, or -1 if it has vector or linear leaves. */
  private readonly outputs: Int32Array;
  private readonly groups: readonly (SetGroup & { readonly table: Int32Array })[];
  /** Whether the current row is in each category set, one group after another. */
  private readonly bits: Int32Array;

  constructor({ trees }: ModelData, { groups, places }: CategorySets) {
    const nodes = trees.reduce((total, tree) => total + tree.feature.length, 0);
    this.trees = trees;
    this.words = new Int32Array(nodes * NODE_WORDS);
    this.thresholds = new Float64Array(this.words.buffer);
    this.numbers = new Int32Array(nodes);
    this.values = new Float64Array(nodes);
    this.roots = new Int32Array(trees.length + LANES);
    this.leaves = new Int32Array(this.roots.length);
    this.outputs = Int32Array.from(trees, ({ output, width, linear }) => (width > 1 || linear?.size ? -1 : output));
    this.groups = groups.map((group) => ({ ...group, table: new Int32Array(group.members.buffer) }));
    const firstBits = [0];
    for (const { setCount } of groups) firstBits.push(firstBits.at(-1)! + Math.ceil(setCount / 32) * 32);
    this.bits = new Int32Array(firstBits.at(-1)! / 32);

    let first = 0;
    trees.forEach((tree, index) => {
      this.roots.fill(first * NODE_WORDS, index, index + LANES);
      this.layOut(tree, first, (node) => {
        const place = places[index]?.get(node);
        return place ? ~(firstBits[place.group] + place.set) : 2 * tree.feature[node] + 1 - tree.missingLeft[node];
      });
      first += tree.feature.length;
    });
  }

  /** Adds the first `treeCount` trees to `sums`, for the encoded row that begins at `start`. */
  addTrees(row: FloatArray, start: number, treeCount: number, sums: Float64Array): void {
    this.lookUpCategories(row, start);
    this.findLeaves(row, start, treeCount);
    const { leaves, outputs, values } = this;
    for (let tree = 0; tree < treeCount;) {
      const output = outputs[tree];
      if (output < 0) {
        this.addRichLeaf(this.trees[tree], this.numbers[leaves[tree++]], row, start, sums);
        continue;
      }
      let sum = sums[output];
      do sum += values[leaves[tree++]];
      while (tree < treeCount && outputs[tree] === output);
      sums[output] = sum;
    }
  }

  /** Breadth first, so that siblings are neighbours. */
  private layOut(
    { feature, threshold, left, right, value }: Tree,
    first: number,
    testOf: (node: number) => number,
  ): void {
    const { words, thresholds, numbers, values } = this;
    for (let place = first, end = first + 1; place < end; place++) {
      const node = numbers[place];
      const word = place * NODE_WORDS;
      if (feature[node] === LEAF) {
        thresholds[word >> 1] = Infinity;
        words[word + LEFT] = word;
        values[place] = value[node];
      } else {
        thresholds[word >> 1] = threshold[node];
        words[word + TEST] = testOf(node);
        words[word + LEFT] = end * NODE_WORDS;
        numbers[end++] = left[node];
        numbers[end++] = right[node];
      }
    }
  }

  private lookUpCategories(row: FloatArray, start: number): void {
    const { bits } = this;
    let next = 0;
    for (const { column, codes, table, rowBytes, setCount } of this.groups) {
      let word = memberRow(codes, row[start + column]) * (rowBytes >> 2);
      for (let set = 0; set < setCount; set += 32) bits[next++] = table[word++];
    }
  }

  private findLeaves(row: FloatArray, start: number, treeCount: number): void {
    const { words, thresholds, bits, roots, leaves } = this;
    for (let tree = 0; tree < treeCount; tree += LANES) {
      let a = roots[tree];
      let b = roots[tree + 1];
      let c = roots[tree + 2];
      let d = roots[tree + 3];
      while (((words[a + LEFT] ^ a) | (words[b + LEFT] ^ b) | (words[c + LEFT] ^ c) | (words[d + LEFT] ^ d)) !== 0) {
        a = step(words, thresholds, bits, a, row, start);
        b = step(words, thresholds, bits, b, row, start);
        c = step(words, thresholds, bits, c, row, start);
        d = step(words, thresholds, bits, d, row, start);
      }
      leaves[tree] = a >> 2;
      leaves[tree + 1] = b >> 2;
      leaves[tree + 2] = c >> 2;
      leaves[tree + 3] = d >> 2;
    }
  }

  private addRichLeaf(
    { output, width, value, linear }: Tree,
    node: number,
    row: FloatArray,
    start: number,
    sums: Float64Array,
  ): void {
    const leaf = linear?.get(node);
    if (leaf) sums[output] += linearLeafValue(leaf, row, value[node], start);
    else for (let i = 0; i < width; i++) sums[output + i] += value[node * width + i];
  }
}
