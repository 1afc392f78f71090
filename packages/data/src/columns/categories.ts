import { areFlags, type CategoryColumn, type CategoryFeature, type Label, type NumberColumn } from "@boostwood/model";
import type { ReadSettings } from "../options.js";
import { count, quote } from "../wording.js";
import { readBoolean, readNumber } from "./numbers.js";
import { asText, isMissingCell, rowsIn, rowsOf, textsOf, tidy, type RawColumn } from "./piece.js";

/** The label that a cell stands for, or nothing where it is missing. */
export type Labeller = (text: string) => Label | undefined;

export const asWritten: Labeller = (text) => text;

/** Gives labels their codes in order of appearance. */
class Dictionary {
  readonly labels: Label[] = [];
  readonly #codes = new Map<Label, number>();
  readonly #name: string;
  readonly #limit: number;

  constructor(name: string, { limits }: ReadSettings) {
    this.#name = name;
    this.#limit = limits.categories;
  }

  codeOf(label: Label | undefined): number {
    if (label === undefined) return -1;
    let code = this.#codes.get(label);
    if (code === undefined) this.#codes.set(label, (code = this.labels.push(label) - 1));
    if (code < this.#limit) return code;
    throw new Error(
      `Column ${quote(this.#name)} has more than the limit of ${count(this.#limit)} categories. ` +
        'If it holds ids or free text, name it in the option "ignore".',
    );
  }
}

/** Enough cells that all differ to tell ids from categories. */
const ID_SAMPLE = 100_000;

/** Whether a text column is too long for its ids to be held as categories. Training leaves out the shorter ones. */
export function hasTooManyIds({ pieces }: RawColumn, { limits }: ReadSettings): boolean {
  if (rowsIn(pieces) <= limits.categories) return false;
  const seen = new Set<string>();
  let rows = 0;
  for (const piece of pieces) {
    for (const text of textsOf(asText(piece))) seen.add(text);
    if (seen.size < (rows += rowsOf(piece))) return false;
    if (rows >= ID_SAMPLE) break;
  }
  return true;
}

function lookUp(codes: Int32Array, byCode: readonly number[], into: Int32Array): void {
  for (let row = 0; row < codes.length; row++) into[row] = byCode[codes[row]];
}

export function categoriesFromText(
  { name, pieces }: RawColumn,
  label: Labeller,
  settings: ReadSettings,
): CategoryColumn {
  const dictionary = new Dictionary(name, settings);
  const missing = new Set(["", ...settings.missing]);
  const codes = new Int32Array(rowsIn(pieces));
  let start = 0;
  for (const anyPiece of pieces) {
    const piece = asText(anyPiece);
    const recoded = textsOf(piece).map((text) => (missing.has(text) ? -1 : dictionary.codeOf(label(text))));
    lookUp(piece.codes, recoded, codes.subarray(start, (start += piece.codes.length)));
  }
  return { name, type: "category", codes, labels: dictionary.labels };
}

export function categoriesFromNumbers({ name, values }: NumberColumn, settings: ReadSettings): CategoryColumn {
  const dictionary = new Dictionary(name, settings);
  const codes = new Int32Array(values.length);
  for (let row = 0; row < values.length; row++)
    codes[row] = Number.isNaN(values[row]) ? -1 : dictionary.codeOf(values[row]);
  return { name, type: "category", codes, labels: dictionary.labels };
}

/**
 * Finds a cell among a model's labels: as it is written, or else as the number or boolean that it spells.
 * Each cell is judged alone, so its neighbours never change its meaning. An unseen one stays as it is written.
 */
export function labellerFor({ labels, codes }: CategoryFeature): Labeller {
  const known = new Map<Label, Label>(labels.map((label) => [typeof label === "string" ? tidy(label) : label, label]));
  for (const label of labels) known.set(label, label);
  if (areFlags(labels)) {
    for (const label of labels) known.set(Boolean(label), label).set(Number(label), label);
  }
  const hasText = labels.some((label) => typeof label === "string");
  return (text) => {
    if (known.has(text)) return known.get(text);
    if (!hasText && isMissingCell(text)) return undefined;
    const numbers = readNumber(text) ?? [];
    const spelled = [readBoolean(text), ...numbers].find((label) => label !== undefined && known.has(label));
    return spelled === undefined ? ((codes ? numbers[0] : undefined) ?? text) : known.get(spelled);
  };
}
