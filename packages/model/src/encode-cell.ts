/** One feature's reading of a cell, and one cross's reading of its features. */
import { areFlags, cellError, isSmallWhole, labelFromCell, numberFromCell } from "./cells.js";
import type { Label } from "./data.js";
import type { CategoryFeature, CodeFeature, CodeRule, Cross, Feature, NumberFeature, Schema } from "./schema.js";

/** `row` only serves error messages. */
export type CellEncoder = (cell: unknown, row?: number) => number;

const SPARE_WHOLES = 64;

/** Whether a number reaches the trees as it came. */
function keepsNumbers(feature: Feature): boolean {
  return feature.type === "number" && !feature.float32 && !feature.flush && !feature.zeroIsMissing;
}

function readCode(value: number, { float32, rounding }: CodeRule): number {
  if (float32) value = Math.fround(value);
  return rounding === "floor" ? Math.floor(value) : rounding === "trunc" ? Math.trunc(value) + 0 : value;
}

function numberEncoder({ name, unit, float32, flush, zeroIsMissing }: NumberFeature): CellEncoder {
  return (cell, row) => {
    let value = numberFromCell(cell, unit);
    if (value === undefined) throw cellError(cell, name, row, `but the model needs a ${unit ?? "number"} there`);
    if (float32) value = Math.fround(value);
    if (flush && Math.abs(value) <= flush) value = 0;
    return zeroIsMissing && value === 0 ? NaN : value;
  };
}

function categoryEncoder({ name, labels, codes, unseen }: CategoryFeature, numeric: boolean): CellEncoder {
  const codeOf = new Map<unknown, number>(labels.map((label, code) => [label, code]));
  const types = new Set(labels.map((label) => typeof label));
  const numbersAreCodes = codes && (numeric || !types.has("number"));
  let codeOfText: Map<string, number> | undefined;

  /** Where no label has the cell's type, 7 and "7" can only mean the same category, and so can two encodings of "é". */
  function matchByText(label: Label): number | undefined {
    const hasItsType = types.has(typeof label);
    // Imported models, which have `codes`, match text exactly, as their libraries do.
    if (hasItsType && (codes || typeof label !== "string")) return undefined;
    codeOfText ??= new Map(labels.map((known, code) => [String(known).normalize(), code]));
    const code = codeOfText.get(String(label).normalize());
    return hasItsType && code !== undefined && typeof labels[code] !== "string" ? undefined : code;
  }

  const codeOfFlag = new Map<string, number>();
  for (const [code, label] of areFlags(labels) ? labels.entries() : []) {
    codeOfFlag.set(`${Boolean(label)}`, code).set(`${Number(label)}`, code);
  }

  // A table finds a small whole number in a fraction of a map's time.
  const codeOfWhole = new Int32Array(
    numbersAreCodes || !types.has("number") ? 0 : 2 * labels.length + SPARE_WHOLES,
  ).fill(-1);
  labels.forEach((label, code) => {
    if (isSmallWhole(label, codeOfWhole.length)) codeOfWhole[label] = code;
  });

  return (cell, row) => {
    if (isSmallWhole(cell, codeOfWhole.length) && codeOfWhole[cell | 0] >= 0) return codeOfWhole[cell | 0];
    const label = labelFromCell(cell);
    if (label === undefined) throw cellError(cell, name, row, "but the model needs a category there");
    if (label === null) return NaN;
    if (numbersAreCodes && typeof label === "number") return readCode(label, codes);
    const code =
      codeOf.get(label) ??
      matchByText(label) ??
      (codeOfFlag.size > 0 ? codeOfFlag.get(String(label).toLowerCase()) : undefined);
    if (code === undefined && unseen) throw cellError(cell, name, row, "a category that the model does not know");
    return code ?? NaN;
  };
}

/** Even "10" is refused: it is more likely a label than the code 10. */
function codeEncoder(feature: CodeFeature): CellEncoder {
  const problem = `but the model has no labels for it and needs the category's code, as a number`;
  return (cell, row) => {
    const value = typeof cell === "string" && cell !== "" ? undefined : numberFromCell(cell);
    if (value !== undefined) return readCode(value, feature);
    const error = cellError(cell, feature.name, row, problem);
    if (feature.hint) error.message += ` ${feature.hint}`;
    throw error;
  };
}

function cellEncoder(feature: Feature, numeric: boolean): CellEncoder {
  if (feature.type === "number") return numberEncoder(feature);
  return feature.type === "category" ? categoryEncoder(feature, numeric) : codeEncoder(feature);
}

/** Gives a cross's code from the encoded features of a row, which start at `offset`. */
export type CrossEncoder = (encoded: ArrayLike<number>, offset: number) => number;

/** Follows a trie with a level for each feature, so that no key outgrows a small integer's range. */
function crossEncoder({ features, combinations }: Cross, schema: Schema): CrossEncoder {
  const levels = features.map(() => new Map<number, number>());
  const sizes = features.map((feature) => (schema.features[feature] as CategoryFeature).labels.length + 1);
  const last = features.length - 1;
  for (let start = 0; start < combinations.length; start += features.length) {
    let node = 0;
    levels.forEach((children, level) => {
      const key = node * sizes[level] + combinations[start + level] + 1;
      if (!children.has(key)) children.set(key, level === last ? start / features.length : children.size);
      node = children.get(key)!;
    });
  }
  return (encoded, offset) => {
    let node: number | undefined = 0;
    for (let level = 0; level <= last && node !== undefined; level++) {
      const code = encoded[offset + features[level]];
      node = levels[level].get(node * sizes[level] + (code >= 0 ? (code | 0) + 1 : 0));
    }
    return node ?? NaN;
  };
}

export interface Encoders {
  readonly cells: readonly CellEncoder[];
  /** 1 for each feature that `keepsNumbers`. */
  readonly plain: Uint8Array;
  /** The other features. */
  readonly changed: readonly number[];
  readonly crosses: readonly CrossEncoder[];
  readonly featureOf: ReadonlyMap<string, number>;
}

const forCells = new WeakMap<Schema, Encoders>();
const forNumbers = new WeakMap<Schema, Encoders>();

/** Built once a schema, since label maps can be large. `numeric` data, such as a matrix, can hold nothing but numbers. */
export function encodersOf(schema: Schema, numeric: boolean): Encoders {
  const cache = numeric ? forNumbers : forCells;
  let encoders = cache.get(schema);
  if (!encoders) {
    encoders = {
      cells: schema.features.map((feature) => cellEncoder(feature, numeric)),
      plain: Uint8Array.from(schema.features, (feature) => Number(keepsNumbers(feature))),
      changed: schema.features.flatMap((feature, index) => (keepsNumbers(feature) ? [] : [index])),
      crosses: (schema.crosses ?? []).map((cross) => crossEncoder(cross, schema)),
      featureOf: new Map(schema.features.map(({ name }, feature) => [name, feature])),
    };
    cache.set(schema, encoders);
  }
  return encoders;
}
