import type { Kernels } from "../generated/kernels.js";
import * as layout from "./layout.js";

// V8 folds a module's own constants into its loops, but loads an imported one on every turn.
const { ASTRAY, GROUP, indexOf, PAIR, RIGHT } = layout;

/** The kernel's loops, for where WebAssembly is forbidden. They add in its order, and so give the same bits. */
export class PlainLoops implements Kernels {
  constructor(
    private readonly numbers: Float64Array,
    private readonly bytes: Uint8Array,
  ) {}

  /** Each row's side of a threshold, or ASTRAY where its way at the earlier split was not `earlierWay`. */
  findWays(
    rows: number,
    inputs: number,
    threshold: number,
    missingLeft: number,
    earlierWays: number,
    earlierWay: number,
    ways: number,
  ): void {
    const { numbers, bytes } = this;
    for (let row = 0, input = indexOf(inputs); row < rows; row++, input++) {
      // Arithmetic, since a branch on the data is mispredicted. NaN fails either comparison.
      const side = missingLeft ? +(numbers[input] > threshold) : +(numbers[input] <= threshold) ^ RIGHT;
      bytes[ways + row] = side + +(bytes[earlierWays + row] !== earlierWay) * (ASTRAY - side);
    }
  }

  /** Multiplies each row's group `above` by both branches' factors for the row's way. */
  multiply(rows: number, above: number, ways: number, factors: number, products: number): void {
    const { numbers, bytes } = this;
    for (let row = 0, from = indexOf(above), to = indexOf(products); row < rows; row++, from += PAIR, to += PAIR) {
      const factor = indexOf(factors) + bytes[ways + row] * PAIR;
      multiplyPoint(numbers, from, factor, to);
      multiplyPoint(numbers, from + 1, factor + 1, to + 1);
      multiplyPoint(numbers, from + 2, factor + 2, to + 2);
      multiplyPoint(numbers, from + 3, factor + 3, to + 3);
    }
  }

  /** Stores the sum of each row's two groups `below`, and adds their products with its way's credits to `owed`. */
  settle(rows: number, below: number, ways: number, credits: number, sums: number, owed: number): void {
    const { numbers, bytes } = this;
    for (let row = 0, from = indexOf(below), to = indexOf(sums); row < rows; row++, from += PAIR, to += PAIR) {
      const credit = indexOf(credits) + bytes[ways + row] * PAIR;
      const even = settlePoint(numbers, from, credit, to) + settlePoint(numbers, from + 2, credit + 2, to + 2);
      const odd =
        settlePoint(numbers, from + 1, credit + 1, to + 1) + settlePoint(numbers, from + 3, credit + 3, to + 3);
      numbers[indexOf(owed) + row] += even + odd;
    }
  }
}

function multiplyPoint(numbers: Float64Array, from: number, factor: number, to: number): void {
  const value = numbers[from];
  numbers[to] = value * numbers[factor];
  numbers[to + GROUP] = value * numbers[factor + GROUP];
}

function settlePoint(numbers: Float64Array, from: number, credit: number, to: number): number {
  const left = numbers[from];
  const right = numbers[from + GROUP];
  numbers[to] = left + right;
  return left * numbers[credit] + right * numbers[credit + GROUP];
}
