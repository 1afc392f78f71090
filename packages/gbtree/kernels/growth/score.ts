/** The step that adds the finished tree to the margins of its own rows, which the partition has sorted into leaves. */
import { addLeaf } from "../margins";
import { Grower } from "./grower";
import { rowsOf } from "./shards";

export function scoreShard(grower: Grower, shard: i32): void {
  for (let id = 0; id < grower.tree.nodeCount; id++) {
    if (grower.tree.nodes[id].left) continue;
    const list = rowsOf(grower, id, shard);
    addLeaf(grower.margins, grower.tree, id, list.rows, list.count);
  }
}
