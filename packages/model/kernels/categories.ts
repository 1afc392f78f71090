/** The masks of a column's category sets. The time does not depend on how large the sets are. */
import { shuffleBytes, transposeBits } from "./bits";
import { BLOCK_ROWS, Channel, MASK_BYTES } from "./layout";
import { rankOf } from "./rank";
import { SPARE_VECTORS, VECTORS } from "./scratch";

const SETS_PER_VECTOR = 128;
/** After the shuffles, the distance between the vectors of one byte of sets for rows `8j + i` and `8j + i + 1`. */
const STRIDE: usize = 16 * MASK_BYTES;

/** The address of the bits that say which sets hold a value. */
// @inline
export function membersOf(value: f64, channel: Channel, plan: usize): usize {
  const rank = rankOf(value, channel, plan);
  const isListed = load<f64>(plan + channel.cuts + (rank << 3)) == value;
  const row = select<i32>(rank, channel.cutCount + i32(value != value), isListed);
  return plan + channel.members + row * channel.memberBytes;
}

/** Transposes a bit a set for each row into a bit a row for each set. */
export function setMasks(channel: Channel, scratch: usize): void {
  const members = scratch + channel.state;
  const vectors = scratch + VECTORS;
  const spare = scratch + SPARE_VECTORS;
  for (let first = 0; first < channel.setCount; first += SETS_PER_VECTOR) {
    for (let row = 0; row < BLOCK_ROWS; row++) {
      v128.store(vectors + row * MASK_BYTES, v128.load(load<usize>(members + row * 4) + (first >> 3)));
    }
    for (let twice = 0; twice < 2; twice++) {
      shuffleBytes(vectors, spare);
      shuffleBytes(spare, vectors);
    }
    const end = min(first + SETS_PER_VECTOR, channel.setCount);
    for (let set = first, at = vectors; set < end; set += 8, at += MASK_BYTES) {
      transposeBits(
        v128.load(at),
        v128.load(at, STRIDE),
        v128.load(at, 2 * STRIDE),
        v128.load(at, 3 * STRIDE),
        v128.load(at, 4 * STRIDE),
        v128.load(at, 5 * STRIDE),
        v128.load(at, 6 * STRIDE),
        v128.load(at, 7 * STRIDE),
        scratch + channel.masks + set * MASK_BYTES,
      );
    }
  }
}
