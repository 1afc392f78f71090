import { kernelLoader } from "@boostwood/model";
import { unsharedBytes, type Kernels } from "../generated/kernels.js";
import { PlainLoops } from "./plain-loops.js";

/** Working memory, as two views, and the loops that run on it. It holds whatever its last user left. */
export interface Scratch {
  readonly numbers: Float64Array;
  readonly bytes: Uint8Array;
  readonly loops: Kernels;
}

/** Enough for most models. Scratch of this size is kept for the next call; a larger one is not. */
const KEPT_BYTES = 2 ** 22;

const loader = /* @__PURE__ */ kernelLoader<Kernels>(unsharedBytes);
let kept: Scratch | undefined;

function newScratch(size: number): Scratch {
  const instance = loader.canRun() ? loader.instantiate(size) : undefined;
  const buffer = instance?.buffer ?? new ArrayBuffer(size);
  const [numbers, bytes] = [new Float64Array(buffer), new Uint8Array(buffer)];
  return { numbers, bytes, loops: instance?.kernels ?? new PlainLoops(numbers, bytes) };
}

export function scratchOf(size: number): Scratch {
  return size <= KEPT_BYTES ? (kept ??= newScratch(KEPT_BYTES)) : newScratch(size);
}
