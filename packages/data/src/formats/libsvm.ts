/** LibSVM text: `label qid:7 3:0.5 10:1 # comment`. An index is its column's position, as XGBoost and LightGBM read it. */
import { sparseMatrix, type SparseMatrix } from "@boostwood/model";
import type { Input } from "../bytes/input.js";
import { lineBatches } from "../bytes/lines.js";
import { join } from "../join.js";
import type { ReadSettings } from "../options.js";
import { count, quote } from "../wording.js";
import { parseLines, type Part } from "./libsvm-lines.js";

export interface LibSvmRows {
  readonly data: SparseMatrix;
  /** Left out where the lines have none. */
  readonly labels?: Float64Array;
  /** Each row's query id, where the lines have one. */
  readonly groups?: Float64Array;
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
  const all = <Key extends keyof Part>(key: Key): Part[Key][] => parts.map((part) => part[key]);
  let stored = 0;
  const rowEnds = parts.map((part) => {
    const before = stored;
    stored += part.indices.length;
    return part.rowEnds.map((end) => before + end);
  });
  const rowStarts = join(Int32Array, [[0], ...rowEnds]);
  const indices = join(Int32Array, all("indices"));
  const values = join(Float64Array, all("values"));
  const columns = schema?.features.length ?? all("lastIndex").reduce((most, index) => Math.max(most, index), 0) + 1;
  const labels = ofEveryRow(all("labels"), "label");
  const groups = ofEveryRow(all("queries"), "qid");
  return {
    data: sparseMatrix({ columns, rowStarts, indices, values }),
    ...(labels && { labels }),
    ...(groups && { groups }),
  };
}

function checkSchema({ schema }: ReadSettings): void {
  const text = schema?.features.find(
    (feature) =>
      feature.type === "category" && !feature.codes && feature.labels.some((label) => typeof label === "string"),
  );
  if (text) throw new Error(`A LibSVM file has only numbers, but the model's column ${quote(text.name)} holds text.`);
}

export async function* libSvmBatches(input: Input, settings: ReadSettings): AsyncGenerator<LibSvmRows> {
  checkSchema(settings);
  for await (const lines of lineBatches(input, settings, settings.limits.rowLength)) {
    yield rowsFromParts([parseLines(lines, settings)], settings);
  }
}

export async function readLibSvm(input: Input, settings: ReadSettings): Promise<LibSvmRows> {
  checkSchema(settings);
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
