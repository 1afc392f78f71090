// What the programs here share: enough rows to be worth a second thread, and a count of the threads that start.
const rows = Array.from({ length: 200_000 }, (_, row) => [(row % 101) / 100, (row % 13) / 12, row % 7]);
const seen = { workers: 0 };
process.on("worker", () => seen.workers++);

exports.rows = rows;
exports.labels = rows.map(([a, b]) => a - b / 2);
/** Its label is 0.5. */
exports.probe = [0.75, 0.5, 0];
exports.seen = seen;
