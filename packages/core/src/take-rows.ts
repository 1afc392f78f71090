/** Lists of rows, and copies of their targets. */
import type { Targets } from "./contracts.js";

/** `values` holds `columns` whole columns, one after another, and so does the result. */
export function takeValues<T extends Float64Array | Int32Array>(values: T, rows: Int32Array, columns = 1): T {
  const taken = new (values.constructor as new (length: number) => T)(rows.length * columns);
  const height = values.length / columns;
  for (let column = 0; column < columns; column++) {
    const from = column * height;
    const to = column * rows.length;
    for (let index = 0; index < rows.length; index++) taken[to + index] = values[from + rows[index]];
  }
  return taken;
}

/** Where each run of equal ids starts, and where the last one ends. */
export function runStarts(ids: Int32Array): Int32Array {
  const starts = [0];
  for (let row = 1; row < ids.length; row++) if (ids[row] !== ids[row - 1]) starts.push(row);
  return Int32Array.from([...starts, ids.length]);
}

/** The group of each row. */
export function groupIds(groupStarts: Int32Array): Int32Array {
  const ids = new Int32Array(groupStarts.at(-1)!);
  for (let group = 1; group < groupStarts.length - 1; group++)
    ids.fill(group, groupStarts[group], groupStarts[group + 1]);
  return ids;
}

/** `rows` must keep the rows of a group next to each other. */
export function takeTargets(targets: Targets, rows: Int32Array): Targets {
  const { labels, labelColumns, weights, groupStarts, offsets } = targets;
  return {
    ...targets,
    rows: rows.length,
    labels: takeValues(labels, rows, labelColumns),
    weights: weights && takeValues(weights, rows),
    groupStarts: groupStarts && runStarts(takeValues(groupIds(groupStarts), rows)),
    offsets: offsets && takeValues(offsets, rows, offsets.length / targets.rows),
  };
}

/** The rising numbers below `count` that pass the test. */
export function rowsWhere(count: number, keeps: (row: number) => boolean): Int32Array {
  const rows = new Int32Array(count);
  let kept = 0;
  for (let row = 0; row < count; row++) {
    // A branch here would be mispredicted on rows that are dealt at random.
    rows[kept] = row;
    kept += Number(keeps(row));
  }
  return rows.slice(0, kept);
}

/** `rows` in the order of their keys, which are below `keyCount`. Rows with equal keys stay in order. */
export function sortByKey(rows: Int32Array, keys: ArrayLike<number>, keyCount: number): Int32Array {
  const next = new Int32Array(keyCount + 1);
  for (const row of rows) next[keys[row] + 1]++;
  for (let key = 0; key < keyCount; key++) next[key + 1] += next[key];
  const sorted = new Int32Array(rows.length);
  for (const row of rows) sorted[next[keys[row]]++] = row;
  return sorted;
}
