import { matrix, sparseMatrix } from "@boostwood/model";

export function sparseOf(rows, absent, type = Float64Array) {
  const isStored = (value) => (absent === "zero" ? value !== 0 : !Number.isNaN(value));
  const entries = rows.map((row) => [...row.keys()].filter((column) => isStored(row[column])));
  const rowStarts = [0];
  for (const stored of entries) rowStarts.push(rowStarts.at(-1) + stored.length);
  const values = type.from(entries.flatMap((stored, row) => stored.map((column) => rows[row][column])));
  return sparseMatrix({ columns: rows[0].length, rowStarts, indices: entries.flat(), values, absent });
}

/** The same rows of numbers in every form of data, with columns named f0, f1 and so on. */
export function formsOf(rows, type = Float64Array) {
  const names = rows[0].map((_, column) => `f${column}`);
  const columns = names.map((name, column) => ({
    name,
    type: "number",
    values: type.from(rows, (row) => row[column]),
  }));
  return {
    arrays: rows,
    typedArrays: rows.map((row) => type.from(row)),
    records: rows.map((row) => Object.fromEntries(row.map((value, column) => [names[column], value]).reverse())),
    matrix: matrix(type.from([7, ...rows.flat()]).subarray(1), { columns: names.length }),
    table: { kind: "table", rows: rows.length, columns: columns.reverse() },
    sparseZeros: sparseOf(rows, "zero", type),
    sparseMissing: sparseOf(rows, "missing", type),
  };
}
