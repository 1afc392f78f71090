/** What the importers share. */
import { LEAF, type Tree } from "@boostwood/model";

/** A model file's bytes or text. */
export type ModelSource = Uint8Array | ArrayBuffer | string;

export interface ImportOptions {
  /**
   * Which rounds of an early-stopped XGBoost model to keep. By default, those that the API that saved it predicts with:
   * up to the best for the scikit-learn classes, and all for a `Booster`.
   */
  readonly rounds?: "best" | "all";
  /** The features that a LightGBM model's lists of pandas categories belong to, where the file leaves that open. */
  readonly categoryColumns?: readonly string[];
}

// A file states these counts without having to hold that many of anything.
export const MAX_FEATURES = 2 ** 21;
export const MAX_OUTPUTS = 2 ** 16;

export const asBytes = (source: Uint8Array | ArrayBuffer): Uint8Array =>
  ArrayBuffer.isView(source) ? source : new Uint8Array(source);

export const asText = (source: ModelSource): string =>
  typeof source === "string" ? source : new TextDecoder().decode(source);

export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** A tree whose nodes are all leaves, for an importer to fill. Allocation is slow, so its arrays share a buffer. */
export function blankTree(nodes: number, output: number, width: number): Tree {
  const buffer = new ArrayBuffer(nodes * ((3 + width) * 8 + 3 * 4 + 1));
  const reals = new Float64Array(buffer, 0, (3 + width) * nodes);
  const indices = new Int32Array(buffer, reals.byteLength, 3 * nodes).fill(LEAF);
  return {
    output,
    width,
    feature: indices.subarray(0, nodes),
    threshold: reals.subarray(0, nodes),
    missingLeft: new Uint8Array(buffer, reals.byteLength + indices.byteLength),
    left: indices.subarray(nodes, 2 * nodes),
    right: indices.subarray(2 * nodes),
    value: reals.subarray(3 * nodes),
    cover: reals.subarray(nodes, 2 * nodes),
    gain: reals.subarray(2 * nodes, 3 * nodes),
  };
}

/** Runs `read`, and starts the message of any error with `context`. */
export function within<Result>(context: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    throw new Error(`${context}: ${(cause as Error).message}`, { cause });
  }
}

export function checkIndex(index: number, count: number, what: string): number {
  if (Number.isInteger(index) && index >= 0 && index < count) return index;
  throw new Error(`${what} is ${index}, but must be a whole number below ${count}`);
}

export function checkCount(count: number, limit: number, what: string): number {
  if (Number.isInteger(count) && count >= 1 && count <= limit) return count;
  throw new Error(`${what} is ${count}, but must be a whole number from 1 to ${limit}`);
}
