/** Writing cells. */
import type { Label } from "@boostwood/model";

const STARTS_A_FORMULA = /^\s*[=+\-@]|^[\t\r]/;
const PLAIN_NUMBER = /^[-+]?(?:\d[\d.,]*|\.\d+)(?:e[-+]?\d+)?%?$/i;
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

/** A cell of a CSV file. Text that a spreadsheet would run as a formula gets an apostrophe in front. */
export function csvCell(value: Label | undefined): string {
  if (typeof value !== "string") return value === undefined || Number.isNaN(value) ? "" : String(value);
  const text = STARTS_A_FORMULA.test(value) && !PLAIN_NUMBER.test(value) ? `'${value}` : value;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
