/** The values that the user gave, which encoding may have rounded, or turned into missing ones. */
import { columnNames, columnOf, encodeFeatures, hasNames, rowReader } from "@boostwood/model";
import type { Column, Data, Feature, FeatureMatrix, Schema } from "@boostwood/model";
import { decodeValue, type FeatureValue } from "./names.js";

function isAltered(feature: Feature): boolean {
  return feature.type === "number" && Boolean(feature.float32 || feature.flush || feature.zeroIsMissing);
}

const exactSchemas = new WeakMap<Schema, Schema>();

/** The schema without an imported model's rules for numbers. Kept, since encoders are made once a schema. */
function exactSchema(schema: Schema): Schema {
  if (!exactSchemas.has(schema)) {
    const exact = { float32: false, flush: undefined, zeroIsMissing: false };
    const features = schema.features.map((feature) => (isAltered(feature) ? { ...feature, ...exact } : feature));
    exactSchemas.set(schema, schema.features.some(isAltered) ? { ...schema, features } : schema);
  }
  return exactSchemas.get(schema)!;
}

/** A label that the model never saw is encoded as missing, so it has to come from the data. */
function unseenLabelReader(data: Data): (name: string, row: number) => FeatureValue {
  const columns = new Map<string, Column | undefined>();
  return (name, row) => {
    if (!columns.has(name)) {
      columns.set(name, hasNames(data) && columnNames(data).includes(name) ? columnOf(data, name) : undefined);
    }
    const column = columns.get(name);
    if (column?.type === "category") return column.labels[column.codes[row]] ?? null;
    return column && !Number.isNaN(column.values[row]) ? column.values[row] : null;
  };
}

/** `encoded` is `data` as the schema encodes it. A row's function holds until the next row is asked for. */
export function givenValueReader(
  schema: Schema,
  data: Data,
  encoded: FeatureMatrix,
): (row: number) => (feature: number) => FeatureValue {
  const exact = exactSchema(schema);
  const read = rowReader(exact === schema ? encoded : encodeFeatures(exact, data));
  const readUnseen = unseenLabelReader(data);
  return (row) => {
    const cells = read(row);
    return (index) => {
      const feature = schema.features[index];
      return decodeValue(feature, cells[index]) ?? (feature.type === "category" ? readUnseen(feature.name, row) : null);
    };
  };
}
