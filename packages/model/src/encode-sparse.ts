import type { SparseMatrix } from "./data.js";
import { encodersOf } from "./encode-cell.js";
import { encodedWidth, featurePositions } from "./match.js";
import type { Schema } from "./schema.js";

/**
 * Stays sparse. Only a feature that reads an absent entry differently from most, such as a category whose label 0 has
 * another code, gets an entry in every row, as the crosses do.
 */
export function encodeSparse(schema: Schema, data: SparseMatrix): Required<SparseMatrix> {
  const positions = featurePositions(schema, data.columns);
  const { cells, plain, changed, crosses } = encodersOf(schema, true);
  const given = data.absent ?? schema.absent;
  if (!positions && crosses.length === 0 && changed.length === 0) return { ...data, absent: given };

  const defaults = Float64Array.from(cells, (encode) => encode(given === "zero" ? 0 : NaN));
  const absent = defaults.filter(Number.isNaN).length * 2 > cells.length ? "missing" : "zero";
  const filled = [...cells.keys()].filter((f) => (absent === "zero" ? defaults[f] !== 0 : !Number.isNaN(defaults[f])));
  const featureAt = new Int32Array(data.columns).fill(-1);
  cells.forEach((_, feature) => (featureAt[positions?.[feature] ?? feature] = feature));

  const { rows } = data;
  const rowStarts = new Int32Array(rows + 1);
  const indices = new Int32Array(data.rowStarts[rows] + rows * (filled.length + crosses.length));
  const values = new Float64Array(indices.length);
  const current = defaults.slice();
  let stored = 0;
  const store = (feature: number, value: number): void => {
    indices[stored] = feature;
    values[stored++] = value;
  };
  for (let row = 0; row < rows; row++) {
    let next = 0;
    for (let entry = data.rowStarts[row]; entry < data.rowStarts[row + 1]; entry++) {
      const feature = featureAt[data.indices[entry]];
      if (feature < 0) continue;
      for (; next < filled.length && filled[next] <= feature; next++) {
        if (filled[next] < feature) store(filled[next], defaults[filled[next]]);
      }
      store(
        feature,
        (current[feature] = plain[feature] ? data.values[entry] : cells[feature](data.values[entry], row)),
      );
    }
    for (; next < filled.length; next++) store(filled[next], defaults[filled[next]]);
    const featuresEnd = stored;
    for (let cross = 0; cross < crosses.length; cross++) store(cells.length + cross, crosses[cross](current, 0));
    for (let entry = rowStarts[row]; entry < featuresEnd; entry++) current[indices[entry]] = defaults[indices[entry]];
    rowStarts[row + 1] = stored;
  }
  const entries = { indices: indices.subarray(0, stored), values: values.subarray(0, stored) };
  return { kind: "sparse", rows, columns: encodedWidth(schema), rowStarts, ...entries, absent };
}
