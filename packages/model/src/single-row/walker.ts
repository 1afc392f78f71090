/** A forest laid out for one row at a time. Vector and linear leaves are found by the kernel, and added up here. */
import { writeStruct } from "../batch/image.js";
import { memberRow, type CategorySets, type SetGroup } from "../category-sets.js";
import type { FloatArray } from "../data.js";
import { CellLayout, NodeLayout, WalkLayout, type Kernels } from "../generated/kernels.js";
import { encodedWidth } from "../match.js";
import type { ModelData, Tree } from "../model-data.js";
import { addLeaf } from "../walk.js";
import { reserve } from "./arena.js";
import { writeNodes } from "./nodes.js";

const WORD = 4;
const FLOAT = 8;
/** Copying a row whole costs about as much as picking out one in this many of its values. */
const VALUES_PER_PICK = 8;

export class Walker {
  private readonly trees: readonly Tree[];
  private readonly hasPlainLeaves: boolean;
  private readonly groups: readonly (SetGroup & { readonly table: Int32Array })[];
  private readonly walkTrees: Kernels["walkTrees"];
  private readonly walk: number;
  /** The kernel's copy of the row, in either precision. */
  private readonly row64: Float64Array;
  private readonly row32: Float32Array;
  /** Whether the row is in each category set, one group after another. */
  private readonly bits: Int32Array;
  /** By tree: the address of the row's leaf. */
  private readonly reached: Uint32Array;
  /** The kernel's copy of the sums. */
  private readonly sums: Float64Array;
  /** By node, from the address `firstNode` on: its number in its own tree. */
  private readonly numbers: Int32Array;
  private readonly firstNode: number;

  /** `columns` are those that the trees read. */
  constructor(
    { trees, schema, intercept }: ModelData,
    { groups, places }: CategorySets,
    private readonly columns: Int32Array,
  ) {
    const width = encodedWidth(schema);
    const nodeCount = trees.reduce((total, tree) => total + tree.feature.length, 0);
    const firstWords = [0];
    for (const { setCount } of groups) firstWords.push(firstWords.at(-1)! + Math.ceil(setCount / 32));
    const { kernels, buffer, addresses } = reserve({
      walk: WalkLayout.size,
      row: width * FLOAT,
      columns: columns.byteLength,
      cells: columns.length * CellLayout.size,
      missing: FLOAT,
      bits: firstWords.at(-1)! * WORD,
      roots: trees.length * WORD,
      reached: trees.length * WORD,
      targets: trees.length * WORD,
      sums: intercept.byteLength,
      nodes: nodeCount * NodeLayout.size,
    });
    const { walk, missing, bits, targets, sums, nodes, ...fields } = addresses;
    this.trees = trees;
    this.hasPlainLeaves = trees.every((tree) => tree.width === 1 && !tree.linear?.size);
    this.groups = groups.map((group) => ({ ...group, table: new Int32Array(group.members.buffer) }));
    this.walkTrees = kernels.walkTrees;
    this.walk = walk;
    this.row64 = new Float64Array(buffer, fields.row, width);
    this.row32 = new Float32Array(buffer, fields.row, width);
    this.bits = new Int32Array(buffer, bits, firstWords.at(-1));
    this.reached = new Uint32Array(buffer, fields.reached, trees.length);
    this.sums = new Float64Array(buffer, sums, intercept.length);
    this.numbers = new Int32Array(nodeCount);
    this.firstNode = nodes;

    const view = new DataView(buffer);
    const inputs = { cells: new Uint32Array(width), groups: firstWords.map((word) => bits + word * WORD), missing };
    columns.forEach((column, index) => (inputs.cells[column] = fields.cells + index * CellLayout.size));
    new Int32Array(buffer, fields.columns).set(columns);
    view.setFloat64(missing, NaN, true);
    let depth = 0;
    for (let tree = 0, first = 0; tree < trees.length; first += trees[tree++].feature.length) {
      const root = nodes + first * NodeLayout.size;
      view.setUint32(fields.roots + tree * WORD, root, true);
      view.setUint32(targets + tree * WORD, sums + trees[tree].output * FLOAT, true);
      depth = Math.max(depth, writeNodes(view, root, trees[tree], places[tree], inputs, this.numbers.subarray(first)));
    }
    writeStruct(view, walk, WalkLayout, {
      ...fields,
      targets: this.hasPlainLeaves ? targets : 0,
      columnCount: columns.length,
      depth,
      hasSets: groups.length > 0,
    });
  }

  /** Adds the first `treeCount` trees to `sums`, for the encoded row that begins at `start`. */
  addTrees(row: FloatArray, start: number, treeCount: number, sums: Float64Array): void {
    const isFloat32 = row instanceof Float32Array;
    this.copyRow(row, start, isFloat32 ? this.row32 : this.row64);
    this.lookUpCategories(row, start);
    for (let output = 0; output < sums.length; output++) this.sums[output] = sums[output];
    this.walkTrees(this.walk, treeCount, +isFloat32);
    if (this.hasPlainLeaves) {
      for (let output = 0; output < sums.length; output++) sums[output] = this.sums[output];
    } else {
      const { trees, numbers, reached, firstNode } = this;
      for (let i = 0; i < treeCount; i++)
        addLeaf(trees[i], numbers[(reached[i] - firstNode) / NodeLayout.size], row, start, sums);
    }
  }

  private copyRow(row: FloatArray, start: number, copy: FloatArray): void {
    const { columns } = this;
    if (columns.length * VALUES_PER_PICK < copy.length) {
      for (let i = 0; i < columns.length; i++) copy[columns[i]] = row[start + columns[i]];
    } else {
      copy.set(row.length === copy.length ? row : row.subarray(start, start + copy.length));
    }
  }

  private lookUpCategories(row: FloatArray, start: number): void {
    const { groups, bits } = this;
    for (let group = 0, next = 0; group < groups.length; group++) {
      const { column, codes, table, rowBytes, setCount } = groups[group];
      let word = memberRow(codes, row[start + column]) * (rowBytes / WORD);
      for (let set = 0; set < setCount; set += 32) bits[next++] = table[word++];
    }
  }
}
