import { goesLeft, type Tree } from "@boostwood/model";
import { STEP } from "./cohorts.js";
import { LEFT, RIGHT } from "./path.js";

/** Larger codes are searched for instead. */
const MAX_TABLED_CODE = 2 ** 20;
/** Tabling a category costs about this share of searching for one row's. */
const TABLING_COST = 1 / 16;

/** Has no branch that depends on the value: NaN fails either comparison. */
function sideOf(value: number, threshold: number, missing: number): number {
  return missing === LEFT ? +(value > threshold) : +(value <= threshold) ^ RIGHT;
}

/** `goesLeft` for a column of values at a time. */
export class SideFinder {
  /** By row. */
  readonly sides: Uint16Array;
  /** By code: 1 while the node at hand holds it. */
  private members = new Uint8Array(0);

  constructor(capacity: number) {
    this.sides = new Uint16Array(capacity);
  }

  find(tree: Tree, node: number, column: Float64Array, rows: number): Uint16Array {
    const categories = tree.categories?.get(node);
    if (categories) this.findByCategory(tree, node, categories, column, rows);
    else this.findByThreshold(tree.threshold[node], tree.missingLeft[node] ? LEFT : RIGHT, column, rows);
    return this.sides;
  }

  private findByThreshold(threshold: number, missing: number, column: Float64Array, rows: number): void {
    const { sides } = this;
    for (let row = 0; row < rows; row += STEP) {
      sides[row] = sideOf(column[row], threshold, missing);
      sides[row + 1] = sideOf(column[row + 1], threshold, missing);
      sides[row + 2] = sideOf(column[row + 2], threshold, missing);
      sides[row + 3] = sideOf(column[row + 3], threshold, missing);
    }
  }

  private findByCategory(tree: Tree, node: number, categories: Int32Array, column: Float64Array, rows: number): void {
    const end = (categories.at(-1) ?? 0) + 1;
    const isTabled = end <= MAX_TABLED_CODE && categories.length * TABLING_COST < rows;
    if (isTabled && end > this.members.length) this.members = new Uint8Array(2 * end);
    const { sides, members } = this;
    const tabledCodes = isTabled ? members.length : 0;
    if (isTabled) for (let index = 0; index < categories.length; index++) members[categories[index]] = 1;
    for (let row = 0; row < rows; row++) {
      const value = column[row];
      const code = value | 0;
      if (code === value && code >= 0 && code < tabledCodes) sides[row] = members[code] ^ RIGHT;
      else sides[row] = goesLeft(tree, node, value) ? LEFT : RIGHT;
    }
    if (isTabled) for (let index = 0; index < categories.length; index++) members[categories[index]] = 0;
  }
}
