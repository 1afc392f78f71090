import { readBatches, readTable } from "@boostwood/data";

export const bytes = (text) => (typeof text === "string" ? new TextEncoder().encode(text) : text);

/** A table's cells by column name, with null for missing. */
export function cells(table) {
  return Object.fromEntries(
    table.columns.map((column) => [
      column.name,
      column.type === "number"
        ? Array.from(column.values, (value) => (Number.isNaN(value) ? null : value))
        : Array.from(column.codes, (code) => column.labels[code] ?? null),
    ]),
  );
}

export async function read(text, options?) {
  return cells(await readTable(bytes(text), options));
}

/** The column `x` of a file that has these cells in it. */
export async function readColumn(values, options?) {
  const rows = values.map((value, row) => `"${value}",${row}\n`);
  return (await read(`x,row\n${rows.join("")}`, options)).x;
}

export async function readStreamed(source, options) {
  const all = {};
  for await (const { data } of readBatches(bytes(source), options)) {
    for (const [name, values] of Object.entries(cells(data))) all[name] = (all[name] ?? []).concat(values);
  }
  return all;
}

export const lines = (count, line) => Array.from({ length: count }, (_, row) => `${line(row)}\n`).join("");

export async function* inChunks(data, size) {
  for (let start = 0; start < data.length; start += size) yield data.subarray(start, start + size);
}
