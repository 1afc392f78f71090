/** LibSVM text: `label qid:7 3:0.5 10:1 # comment`. An index is its column's position, as XGBoost and LightGBM read it. */
import { sparseMatrix, type SparseMatrix } from "@boostwood/model";
import type { Input } from "../bytes/input.js";
import { lineBatches, type Lines } from "../bytes/lines.js";
import type { ReadSettings } from "../options.js";
import { count, quote } from "../wording.js";

export interface LibSvmRows {
  readonly data: SparseMatrix;
  /** Left out where the lines have none. */
  readonly labels?: Float64Array;
  /** Each row's query id, where the lines have one. */
  readonly groups?: Float64Array;
}

/** The rows of some lines. `rowEnds` counts from the start of this part. */
interface Part {
  readonly labels: Float64Array;
  readonly queries: Float64Array;
  readonly rowEnds: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
}

const WORD_NUMBERS: Record<string, number> = { nan: NaN, inf: Infinity, "+inf": Infinity, "-inf": -Infinity };

function numberIn(text: string, token: string, line: number): number {
  const value = text === "" ? NaN : Number(text);
  if (!Number.isNaN(value)) return value;
  if (Object.hasOwn(WORD_NUMBERS, text.toLowerCase())) return WORD_NUMBERS[text.toLowerCase()];
  throw new Error(`Line ${line} has ${quote(token)}, where LibSVM has a number or index:value.`);
}

function parseLines({ texts, numbers }: Lines, { schema, limits }: ReadSettings): Part {
  const [labels, queries, rowEnds, indices, values]: number[][] = [[], [], [], [], []];
  // A column that a model never saw is an extra column, and those are ignored.
  const width = schema?.features.length ?? Infinity;
  texts.forEach((text, row) => {
    if (text.startsWith("#")) return;
    const line = numbers[row];
    const tokens = (text.includes("#") ? text.slice(0, text.indexOf("#")).trim() : text).split(/\s+/);
    const hasLabel = !tokens[0].includes(":");
    labels.push(hasLabel ? numberIn(tokens[0], tokens[0], line) : NaN);
    let query = NaN;
    for (let at = hasLabel ? 1 : 0; at < tokens.length; at++) {
      const token = tokens[at];
      const colon = token.indexOf(":");
      const value = numberIn(colon > 0 ? token.slice(colon + 1) : "", token, line);
      if (token.startsWith("qid:")) {
        query = value;
        continue;
      }
      const index = Number(token.slice(0, colon));
      if (!(Number.isInteger(index) && index >= 0 && index < limits.sparseColumns)) {
        const most = count(limits.sparseColumns - 1);
        throw new Error(`Line ${line} has ${quote(token)}, but an index is a whole number from 0 to ${most}.`);
      }
      if (index < width) values[indices.push(index) - 1] = value;
    }
    queries.push(query);
    rowEnds.push(indices.length);
  });
  return {
    labels: new Float64Array(labels),
    queries: new Float64Array(queries),
    rowEnds: new Int32Array(rowEnds),
    indices: new Int32Array(indices),
    values: new Float64Array(values),
  };
}

function join<Array extends Int32Array | Float64Array>(Type: new (length: number) => Array, parts: Array[]): Array {
  const whole = new Type(parts.reduce((length, part) => length + part.length, 0));
  let start = 0;
  for (const part of parts) {
    whole.set(part, start);
    start += part.length;
  }
  return whole;
}

/** Nothing if no row has a value. */
function ofEveryRow(parts: Float64Array[], what: string): Float64Array | undefined {
  const values = join(Float64Array, parts);
  if (values.every(Number.isNaN)) return undefined;
  const lacking = values.findIndex(Number.isNaN);
  if (lacking >= 0) throw new Error(`Row ${lacking + 1} has no ${what}, though other rows have one.`);
  return values;
}

function rowsFromParts(parts: readonly Part[], { schema }: ReadSettings): LibSvmRows {
  let stored = 0;
  const rowEnds = parts.map((part) => {
    const before = stored;
    stored += part.indices.length;
    return part.rowEnds.map((end) => before + end);
  });
  const rowStarts = join(Int32Array, [Int32Array.of(0), ...rowEnds]);
  const indices = join(
    Int32Array,
    parts.map((part) => part.indices),
  );
  const values = join(
    Float64Array,
    parts.map((part) => part.values),
  );
  const columns = schema?.features.length ?? indices.reduce((most, index) => Math.max(most, index), 0) + 1;
  const labels = ofEveryRow(
    parts.map((part) => part.labels),
    "label",
  );
  const groups = ofEveryRow(
    parts.map((part) => part.queries),
    "qid",
  );
  return {
    data: sparseMatrix({ columns, rowStarts, indices, values }),
    ...(labels && { labels }),
    ...(groups && { groups }),
  };
}

export async function* libSvmBatches(input: Input, settings: ReadSettings): AsyncGenerator<LibSvmRows> {
  for await (const lines of lineBatches(input, settings, settings.limits.rowLength)) {
    yield rowsFromParts([parseLines(lines, settings)], settings);
  }
}

export async function readLibSvm(input: Input, settings: ReadSettings): Promise<LibSvmRows> {
  const { limits } = settings;
  const parts: Part[] = [];
  let [rows, stored] = [0, 0];
  for await (const lines of lineBatches(input, settings, limits.rowLength)) {
    const part = parseLines(lines, settings);
    if ((stored += part.indices.length) > limits.cells) {
      throw new Error(`There are more than the limit of ${count(limits.cells)} values. ${count(rows)} rows would fit.`);
    }
    rows += part.labels.length;
    parts.push(part);
  }
  return rowsFromParts(parts, settings);
}

/** Each row's query id, from the group sizes in a LightGBM .query file. */
export function groupsFromSizes(text: string, rows: number): Float64Array {
  const sizes = text.trim().split(/\s+/).map(Number);
  if (!sizes.every((size) => Number.isInteger(size) && size >= 0)) {
    throw new Error("The .query file must hold whole numbers: the rows of each group.");
  }
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total !== rows) throw new Error(`The .query file counts ${count(total)} rows, but the data has ${count(rows)}.`);
  const groups = new Float64Array(rows);
  let start = 0;
  sizes.forEach((size, group) => groups.fill(group, start, (start += size)));
  return groups;
}
