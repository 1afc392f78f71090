/** The step that adds up large nodes' histograms ahead of their search, shared between threads by rows. */
import { clearBlock, separateParts } from "../block-slots";
import { addRows, beginRun } from "../histogram";
import { Node } from "../search/node";
import { Histogram } from "../sums";
import { ceilingDivide } from "../support/span";
import { Grower, Piece, Scratch, Step, usesAny } from "./grower";

/** Rows between changes of block: enough to pay for reloading its histogram, few enough to stay in the L2 cache. */
const CHUNK_ROWS = 2048;
/** A node with more rows than this is added up before its search. */
export const LARGE_NODE_ROWS = 2 * CHUNK_ROWS;
/** A task's histogram must be cleared and merged, which a task of fewer rows does not pay for. */
const TASK_ROWS = 16_384;
export const TASKS_PER_THREAD = 4;
/** The work of one thread between chances for the event loop to run: about 20 ms. */
const WAVE_WORK: f64 = 50e6;

export function tasksPerThread(): i32 {
  return TASKS_PER_THREAD;
}

// @inline
function isLarge(node: Node): bool {
  return node.count > LARGE_NODE_ROWS && node.histogram.exists;
}

function addPiece(grower: Grower, node: Node, histogram: Histogram, start: i32): Piece {
  const piece = grower.pieces[grower.pieceCount++];
  piece.histogram = histogram;
  piece.rows = node.rows.from(start);
  piece.count = node.count - start;
  piece.done = 0;
  node.pieces++;
  return piece;
}

/** Deals the large nodes' rows into even tasks. A node that spans two tasks gets a further histogram from the pool. */
export function planAccumulation(grower: Grower): void {
  let rows = 0;
  for (let index = 0; index < grower.familyCount; index++) {
    if (isLarge(grower.families[index].built)) rows += grower.families[index].built.count;
  }
  const threads = grower.threads;
  const rounds = threads == 1 ? 1 : min(max(rows / (TASK_ROWS * threads), 1), TASKS_PER_THREAD);
  const taskRows = max(ceilingDivide(rows, rounds * threads), CHUNK_ROWS);

  let tasks = 0;
  let room = 0;
  grower.pieceCount = 0;
  for (let index = 0; index < grower.familyCount; index++) {
    const node = grower.families[index].built;
    if (!isLarge(node)) continue;
    node.firstPiece = grower.pieceCount;
    let histogram = node.histogram;
    for (let start = 0; histogram.exists;) {
      if (room <= 0) {
        grower.taskPieces[tasks++] = grower.pieceCount;
        room = taskRows;
      }
      const piece = addPiece(grower, node, histogram, start);
      histogram = piece.count > room ? grower.takeHistogram() : changetype<Histogram>(0);
      if (histogram.exists) piece.count = room;
      start += piece.count;
      room -= piece.count;
    }
  }
  grower.taskPieces[tasks] = grower.pieceCount;
  grower.plan(Step.Accumulate, tasks, rows * grower.matrix.updatesPerRow);
}

export function accumulationIsDone(grower: Grower): bool {
  for (let index = 0; index < grower.pieceCount; index++) {
    if (grower.pieces[index].done < grower.pieces[index].count) return false;
  }
  return true;
}

function accumulateChunk(grower: Grower, piece: Piece, scratch: Scratch): void {
  const matrix = grower.matrix;
  const count = min(CHUNK_ROWS, piece.count - piece.done);
  beginRun(scratch.run, matrix, grower.rowSums, piece.rows.from(piece.done), count);
  for (let index = 0; index < matrix.blockCount; index++) {
    const block = matrix.blocks[index];
    if (!usesAny(grower.treeFeatures, block)) continue;
    if (!piece.done) clearBlock(piece.histogram, block);
    addRows(piece.histogram, scratch.run, matrix, block);
    if (piece.done + count == piece.count) separateParts(piece.histogram, block);
  }
  piece.done += count;
}

/** Does as much of a task as fits in one wave. The step is repeated until all is done. */
export function accumulate(grower: Grower, task: i32, scratch: Scratch): void {
  let budget = (WAVE_WORK * grower.threads) / grower.tasks;
  for (let index = grower.taskPieces[task]; index < grower.taskPieces[task + 1]; index++) {
    const piece = grower.pieces[index];
    for (; piece.done < piece.count && budget > 0; budget -= CHUNK_ROWS * grower.matrix.updatesPerRow) {
      accumulateChunk(grower, piece, scratch);
    }
  }
}
