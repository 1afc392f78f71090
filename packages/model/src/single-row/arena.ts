/** Memory that lives as long as a model. A process can hold only so many WebAssembly memories, so models share them. */
import { CACHE_LINE, roundUp } from "../batch/image.js";
import { instantiate, type KernelInstance } from "../kernel.js";

/** A full arena is left to its users, and is freed with the last of them. */
const ARENA_BYTES = 2 ** 22;

let arena: KernelInstance | undefined;
let top = 0;

/** Places zeroed buffers of these sizes in one memory, each padded to whole cache lines. */
export function reserve<Name extends string>(
  sizes: Record<Name, number>,
): KernelInstance & { addresses: Record<Name, number> } {
  const total = Object.values<number>(sizes).reduce((sum, bytes) => sum + roundUp(bytes, CACHE_LINE), 0);
  if (!arena || top + total > arena.buffer.byteLength) {
    arena = instantiate(Math.max(total, ARENA_BYTES));
    top = 0;
  }
  const addresses = { ...sizes };
  for (const name in sizes) {
    addresses[name] = top;
    top += roundUp(sizes[name], CACHE_LINE);
  }
  return { ...arena, addresses };
}
