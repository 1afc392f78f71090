/** Adds up large nodes' histograms ahead of their search, each thread from its own shards into its own piece. */
import { addBlock, clearBlock } from "../block-slots";
import { addRows, beginRun, warmCache } from "../histogram";
import { FeatureBlock } from "../matrix";
import { Family, Grower, Piece, Scratch, usesAny } from "./grower";
import { rowsOf } from "./shards";

/** Rows between changes of block: enough to pay for reloading its histogram, few enough to stay in the L2 cache. */
const CHUNK_ROWS = 2048;

/** Gives the family a piece for each thread, if the pool has the histograms. The first is the built node's own. */
export function takePieces(grower: Grower, family: Family): void {
  if (!family.built.histogram.exists || grower.freeHistogramCount < grower.threads - 1) return;
  family.firstPiece = grower.pieceCount;
  family.pieces = grower.threads;
  for (let thread = 0; thread < grower.threads; thread++) {
    const piece = grower.pieces[grower.pieceCount++];
    piece.histogram = thread ? grower.takeHistogram() : family.built.histogram;
    piece.started = 0;
  }
}

export function returnPieces(grower: Grower, family: Family): void {
  for (let thread = 1; thread < family.pieces; thread++) {
    grower.returnHistogram(grower.pieces[family.firstPiece + thread].histogram);
  }
}

function addChunk(grower: Grower, piece: Piece, scratch: Scratch): void {
  const matrix = grower.matrix;
  for (let index = 0; index < matrix.blockCount; index++) {
    const block = matrix.blocks[index];
    if (!usesAny(grower.treeFeatures, block)) continue;
    if (!piece.started) clearBlock(piece.histogram, block);
    addRows(piece.histogram, scratch.run, matrix, block);
  }
  piece.started = 1;
}

export function accumulateShard(grower: Grower, shard: i32, scratch: Scratch, thread: i32): void {
  for (let index = 0; index < grower.familyCount; index++) {
    const family = grower.families[index];
    if (!family.pieces) continue;
    const piece = grower.pieces[family.firstPiece + (thread % family.pieces)];
    const list = rowsOf(grower, family.built.id, shard);
    for (let done = 0; done < list.count; done += CHUNK_ROWS) {
      const count = min(CHUNK_ROWS, list.count - done);
      beginRun(scratch.run, grower.rowSums, list.rows.from(done), count);
      warmCache(scratch.run, grower.matrix);
      addChunk(grower, piece, scratch);
    }
  }
}

/** Adds one block of the other threads' pieces to the first. */
export function mergePieces(grower: Grower, family: Family, block: FeatureBlock): void {
  const first = grower.pieces[family.firstPiece];
  if (!first.started) clearBlock(first.histogram, block);
  for (let thread = 1; thread < family.pieces; thread++) {
    const piece = grower.pieces[family.firstPiece + thread];
    if (piece.started) addBlock(first.histogram, piece.histogram, block);
  }
}
