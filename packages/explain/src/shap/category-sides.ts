import { goesLeft, type Tree } from "@boostwood/model";
import { LEFT, RIGHT } from "./layout.js";

/** Larger codes are searched for instead. */
const MAX_TABLED_CODE = 2 ** 20;
/** Tabling a category costs about this share of searching for one row's. */
const TABLING_COST = 1 / 16;

/** `goesLeft` at a split on categories, for a column of values at a time. */
export class CategorySides {
  /** By code: 1 while the node at hand holds it. */
  private members = new Uint8Array(0);

  constructor(private readonly numbers: Float64Array) {}

  /** Reads the column that begins at the index `from`, and writes LEFT or RIGHT to that at `to`. */
  find(tree: Tree, node: number, categories: Int32Array, rows: number, from: number, to: number): void {
    const end = (categories.at(-1) ?? 0) + 1;
    const isTabled = rows > 1 && end <= MAX_TABLED_CODE && categories.length * TABLING_COST < rows;
    if (isTabled && end > this.members.length) this.members = new Uint8Array(2 * end);
    const { numbers, members } = this;
    const tabledCodes = isTabled ? members.length : 0;
    if (isTabled) for (let index = 0; index < categories.length; index++) members[categories[index]] = 1;
    for (let row = 0; row < rows; row++) {
      const value = numbers[from + row];
      const code = value | 0;
      if (code === value && code >= 0 && code < tabledCodes) numbers[to + row] = members[code] ^ RIGHT;
      else numbers[to + row] = goesLeft(tree, node, value) ? LEFT : RIGHT;
    }
    if (isTabled) for (let index = 0; index < categories.length; index++) members[categories[index]] = 0;
  }
}
