/** What one cell of a user's row means, as a number or as a label. */
import type { Label } from "./data.js";
import type { NumberFeature } from "./schema.js";

const DECIMAL = /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|Infinity)$/i;
const ISO_DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.]*)(Z|[+-]\d\d:\d\d)?)?$/;

/** A value as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : ArrayBuffer.isView(value) ? "a typed array" : "an object";
}

/** `row` is an index, and is left out for a row that came alone. */
export function cellError(cell: unknown, column: string, row: number | undefined, problem: string): TypeError {
  const place = row === undefined ? "" : ` in row ${row}`;
  return new TypeError(`Column ${describe(column)} has ${describe(cell)}${place}, ${problem}.`);
}

export function isDate(cell: unknown): cell is Date {
  return typeof cell === "object" && Object.prototype.toString.call(cell) === "[object Date]";
}

/** Whether a cell can index a table of this length. */
export function isSmallWhole(cell: unknown, length: number): cell is number {
  return typeof cell === "number" && (cell | 0) === cell && cell >= 0 && cell < length;
}

/** ISO 8601, in UTC unless the text names a zone, so that it means the same everywhere. */
function parseMoment(text: string, unit: "date" | "time"): number {
  const [, day, time = "00:00", zone = "Z"] = ISO_DATE.exec(unit === "time" ? `1970-01-01T${text}` : text) ?? [];
  return day ? Date.parse(`${day}T${time}${zone}`) : NaN;
}

/** NaN for a missing cell, and undefined for one that is no number. */
export function numberFromCell(cell: unknown, unit?: NumberFeature["unit"]): number | undefined {
  if (typeof cell === "number") return cell;
  if (cell === null || cell === undefined) return NaN;
  if (typeof cell === "boolean" || typeof cell === "bigint" || isDate(cell)) return Number(cell);
  if (typeof cell !== "string") return undefined;
  const text = cell.trim();
  if (text === "") return NaN;
  // As a date, "20240301" is no count of milliseconds.
  const value = unit ? parseMoment(text, unit) : DECIMAL.test(text) ? Number(text) : NaN;
  return Number.isNaN(value) ? undefined : value;
}

/** Null for a missing cell, and undefined for one that is no label. */
export function labelFromCell(cell: unknown): Label | null | undefined {
  if (typeof cell === "string" || typeof cell === "boolean") return cell;
  if (typeof cell === "bigint" && !Number.isSafeInteger(Number(cell))) return String(cell);
  const value = numberFromCell(cell);
  return Number.isNaN(value) ? null : value;
}

/** Booleans, then numbers, then text by code unit: the same order in every locale. */
export function compareLabels(a: Label, b: Label): number {
  if (typeof a !== typeof b) return typeof a < typeof b ? -1 : 1;
  return a < b ? -1 : a > b ? 1 : 0;
}

/** Whether the labels say yes or no. Databases and data frames turn true and false into 1 and 0, and back. */
export function areFlags(labels: readonly Label[]): boolean {
  return labels.length <= 2 && labels.every((label) => typeof label === "boolean" || label === 0 || label === 1);
}
