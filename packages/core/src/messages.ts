/** Pieces of error messages. */

const LONGEST_VALUE = 60;
const LONGEST_LIST = 8;

/** A value as it would be typed, cut short if it is long. */
export function show(value: unknown): string {
  const isJson = typeof value === "string" || Array.isArray(value) || value?.constructor === Object;
  const text = isJson
    ? JSON.stringify(value, (_, part: unknown) => (typeof part === "bigint" ? `${part}` : part))
    : String(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

export function showList(values: readonly unknown[]): string {
  return values.slice(0, LONGEST_LIST).map(show).join(", ") + (values.length > LONGEST_LIST ? ", …" : "");
}

/** Gives a row as the user knows it. */
export type NameRow = (row: number) => string;

/** `sourceRows` says where each row was in the user's data, if rows were dropped or moved. */
export function rowNamer(sourceRows: Int32Array | undefined, of = ""): NameRow {
  return (row) => `row ${sourceRows ? sourceRows[row] : row}${of && ` of ${of}`}`;
}
