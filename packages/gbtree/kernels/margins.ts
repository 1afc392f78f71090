import { LinearLeaf } from "./linear/leaf";
import { ROW_BYTES, Span } from "./support/span";
import { Tree } from "./tree";

/** Where a tree's leaves are added. */
@unmanaged
export class Margins {
  /** What leaf values are multiplied by. */
  factor: f64;
  /** Outputs × rows. */
  values: Span<f64>;
  rows: i32;
  /** For linear leaves: each feature's values. */
  rawColumns: Span<Span<f64>>;
}

function addConstant(margins: Span<f64>, rows: Span<i32>, count: i32, value: f64): void {
  let cursor = rows.at(0);
  for (const stop = rows.at(count & ~1); cursor < stop; cursor += 2 * ROW_BYTES) {
    const first = load<i32>(cursor);
    const second = load<i32>(cursor, ROW_BYTES);
    const secondMargin = margins[second] + value;
    margins[first] = margins[first] + value;
    margins[second] = secondMargin;
  }
  if (count & 1) margins[rows[count - 1]] = margins[rows[count - 1]] + value;
}

function addLinear(
  margins: Span<f64>,
  rows: Span<i32>,
  count: i32,
  plainValue: f64,
  leaf: LinearLeaf,
  target: Margins,
): void {
  for (let index = 0; index < count; index++) {
    const row = rows[index];
    let value = leaf.constant;
    for (let place = 0; place < leaf.termCount; place++) {
      const term = leaf.terms[place];
      value += term.slope * target.rawColumns[term.feature][row];
    }
    margins[row] = margins[row] + target.factor * (isNaN(value) ? plainValue : value);
  }
}

/** Adds a leaf to the margins of the rows that reached it. */
export function addLeaf(target: Margins, tree: Tree, id: i32, rows: Span<i32>, count: i32): void {
  const margins = target.values.from(tree.output * target.rows);
  const value = tree.nodes[id].value;
  const leaf = tree.linearLeaves[id];
  if (target.rawColumns.exists && leaf.termCount) addLinear(margins, rows, count, value, leaf, target);
  else addConstant(margins, rows, count, value * target.factor);
}
