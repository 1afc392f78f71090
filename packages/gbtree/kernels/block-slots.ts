/** What is done to a block's part of a histogram as a whole. */
import { FeatureBlock } from "./matrix";
import { Histogram, noSums, SLOT_BYTES, sumBins } from "./sums";

export function clearBlock(histogram: Histogram, block: FeatureBlock): void {
  for (let index = 0; index < block.stretchCount; index++) {
    const stretch = block.stretches[index];
    let cursor = histogram.at(stretch.firstSlot);
    const stop = histogram.at(stretch.firstSlot + stretch.codes);
    for (; cursor + 4 * SLOT_BYTES <= stop; cursor += 4 * SLOT_BYTES) {
      v128.store(cursor, noSums());
      v128.store(cursor, noSums(), SLOT_BYTES);
      v128.store(cursor, noSums(), 2 * SLOT_BYTES);
      v128.store(cursor, noSums(), 3 * SLOT_BYTES);
    }
    for (; cursor < stop; cursor += SLOT_BYTES) v128.store(cursor, noSums());
  }
}

/** Sums a table of `outer` rows by `inner` columns both ways, in place: the columns' sums, then the rows'. */
function separate(table: Histogram, inner: i32, outer: i32): void {
  const firstRowSum = sumBins(table, inner);
  const stop = table.at(inner);
  let source = stop;
  for (let row = 1; row < outer; row++) {
    let rowSum = noSums();
    let target = table.at(0);
    for (; target + SLOT_BYTES < stop; target += 2 * SLOT_BYTES, source += 2 * SLOT_BYTES) {
      const first = v128.load(source);
      const second = v128.load(source, SLOT_BYTES);
      rowSum = i64x2.add(rowSum, i64x2.add(first, second));
      v128.store(target, i64x2.add(v128.load(target), first));
      v128.store(target, i64x2.add(v128.load(target, SLOT_BYTES), second), SLOT_BYTES);
    }
    if (target < stop) {
      rowSum = i64x2.add(rowSum, v128.load(source));
      combineSlot(target, source, false);
      source += SLOT_BYTES;
    }
    table[inner + row] = rowSum;
  }
  table[inner] = firstRowSum;
}

/** Once all rows are in, turns each joint column's sums into those of its parts. */
export function separateParts(histogram: Histogram, block: FeatureBlock): void {
  for (let index = 0; index < block.stretchCount; index++) {
    const stretch = block.stretches[index];
    for (let part = stretch.parts - 1, inner = stretch.codes; part > 0; part--) {
      inner /= stretch.partCodes[part];
      separate(histogram.from(stretch.firstSlot), inner, stretch.partCodes[part]);
    }
  }
}

// @inline
function combineSlot(target: usize, source: usize, subtract: bool): void {
  const a = v128.load(target);
  const b = v128.load(source);
  v128.store(target, subtract ? i64x2.sub(a, b) : i64x2.add(a, b));
}

// @inline
function combineBlock(target: Histogram, source: Histogram, block: FeatureBlock, subtract: bool): void {
  for (let index = 0; index < block.stretchCount; index++) {
    const stretch = block.stretches[index];
    let to = target.at(stretch.firstSlot);
    let from = source.at(stretch.firstSlot);
    const stop = target.at(stretch.firstSlot + (subtract ? stretch.slots : stretch.codes));
    for (; to + 2 * SLOT_BYTES <= stop; to += 2 * SLOT_BYTES, from += 2 * SLOT_BYTES) {
      combineSlot(to, from, subtract);
      combineSlot(to + SLOT_BYTES, from + SLOT_BYTES, subtract);
    }
    if (to < stop) combineSlot(to, from, subtract);
  }
}

/** Before the parts are separated. */
export function addBlock(target: Histogram, source: Histogram, block: FeatureBlock): void {
  combineBlock(target, source, block, false);
}

/** After the parts are separated. */
export function subtractBlock(target: Histogram, source: Histogram, block: FeatureBlock): void {
  combineBlock(target, source, block, true);
}
