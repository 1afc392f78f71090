/** What both forms of the file share: everything of a model but its trees, as JSON values. */
import type { Cross, LinearTerms, ModelData } from "@boostwood/model";

export const FORMAT_VERSION = 1;

/** Settings nest a few levels; a file that nests more is not ours. */
const MAX_NESTING = 32;
const SPECIAL_NUMBERS: readonly unknown[] = ["NaN", "Infinity", "-Infinity", "-0"];

export type Fields = Record<string, unknown>;
export type NumberArray = Int8Array | Uint8Array | Int16Array | Int32Array | Float32Array | Float64Array;
export type Head = Omit<ModelData, "trees">;

/** The arrays of `LinearTerms` that a model may lack. */
export const OPTIONAL_TERMS = ["missing", "means", "missingShares"] as const;

export function damaged(problem: string, cause?: unknown): Error {
  return new Error(`The model file is damaged: ${problem}.`, { cause });
}

export function checkVersion(version: unknown): void {
  if (version === FORMAT_VERSION) return;
  if (typeof version !== "number" || !(version > FORMAT_VERSION)) throw damaged("it has no format version");
  throw new Error(
    `The model file has format version ${version}, but this release reads up to ${FORMAT_VERSION}. Update boostwood.`,
  );
}

/** A replacer for `JSON.stringify`, which would write NaN and the infinities as null, and -0 as 0. */
function keepNumbers(_: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return Array.from(value as NumberArray);
  if (Object.is(value, -0)) return { $number: "-0" };
  return typeof value === "number" && !Number.isFinite(value) ? { $number: String(value) } : value;
}

export function stringify(value: unknown): string {
  return JSON.stringify(value, keepNumbers);
}

function restoreNumbers(value: unknown, depth: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (depth > MAX_NESTING) throw damaged("it is nested too deeply");
  const fields = value as Fields;
  if (SPECIAL_NUMBERS.includes(fields.$number)) return Number(fields.$number);
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    if (typeof fields[key] === "object") fields[key] = restoreNumbers(fields[key], depth + 1);
  }
  return value;
}

export function parse(text: string): Fields {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (cause) {
    throw damaged(`its JSON is cut short or malformed (${(cause as Error).message.replace(/\s+/g, " ")})`, cause);
  }
  return fieldsOf(restoreNumbers(value, 0), "its content");
}

export function fieldsOf(value: unknown, name: string): Fields {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw damaged(`${name} is not an object`);
  return value as Fields;
}

export function listOf(value: unknown, name: string): Fields[] {
  if (!Array.isArray(value)) throw damaged(`"${name}" is not a list`);
  return value.map((item) => fieldsOf(item, `an entry of "${name}"`));
}

/** Refuses an entry that the type would change, such as null or a fractional index. */
export function arrayOf<T extends NumberArray>(type: new (length: number) => T, value: unknown, name: string): T {
  if (!Array.isArray(value)) throw damaged(`"${name}" is not a list`);
  const array = new type(value.length);
  for (let i = 0; i < array.length; i++) {
    const entry: unknown = value[i];
    if (typeof entry === "number") array[i] = entry;
    if (!Object.is(array[i], entry)) throw damaged(`entry ${i} of "${name}" is not a number of the right kind`);
  }
  return array;
}

function termsOf(linear: LinearTerms): LinearTerms {
  const optional = OPTIONAL_TERMS.flatMap((key) => (linear[key] ? [[key, linear[key]] as const] : []));
  return { starts: linear.starts, weights: linear.weights, ...Object.fromEntries(optional) };
}

/** The fields in a fixed order, so that the same model has the same bytes however it was put together. */
export function headOf({ schema, classes, transform, intercept, roundEnds, averaged, linear, training }: Head): Head {
  return {
    schema,
    ...(classes !== undefined && { classes }),
    transform,
    intercept,
    roundEnds,
    ...(averaged !== undefined && { averaged }),
    ...(linear !== undefined && { linear: termsOf(linear) }),
    training,
  };
}

function readCross({ features, combinations }: Fields): Cross {
  return { features: features as number[], combinations: arrayOf(Int32Array, combinations, "combinations") };
}

/** Restores the typed arrays. `validateModel` checks the rest. */
export function readHead(fields: Fields, linear: LinearTerms | undefined): Head {
  const schema = fieldsOf(fields.schema, '"schema"');
  if (schema.crosses !== undefined) schema.crosses = listOf(schema.crosses, "crosses").map(readCross);
  const intercept = arrayOf(Float64Array, fields.intercept, "intercept");
  return headOf({ ...(fields as unknown as Head), intercept, linear });
}
