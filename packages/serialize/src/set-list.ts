import type { Tree } from "@boostwood/model";
import { damaged } from "./document.js";

/** Both forms store each distinct category set once, and nodes refer to it by its number. */
export interface SetList {
  readonly sets: readonly Int32Array[];
  /** For each tree, by rising node. */
  readonly uses: readonly { readonly node: number; readonly set: number }[][];
}

export function byRisingNode<T>(entries: ReadonlyMap<number, T> | undefined): [node: number, T][] {
  return [...(entries ?? [])].sort(([a], [b]) => a - b);
}

export function listSets(trees: readonly Tree[]): SetList {
  const sets: Int32Array[] = [];
  const numbers = new Map<Int32Array | string, number>();

  /** An array that many nodes share is spelt out only once. */
  function numberOf(codes: Int32Array): number {
    if (!numbers.has(codes)) {
      const content = codes.join();
      if (!numbers.has(content)) numbers.set(content, sets.push(codes) - 1);
      numbers.set(codes, numbers.get(content)!);
    }
    return numbers.get(codes)!;
  }

  const uses = trees.map((tree) =>
    byRisingNode(tree.categories).map(([node, codes]) => ({ node, set: numberOf(codes) })),
  );
  return { sets, uses };
}

export function setAt(sets: readonly Int32Array[], number: unknown): Int32Array {
  if (typeof number !== "number" || !sets[number]) throw damaged("a node names a category set that is not there");
  return sets[number];
}
