/** The columns that are added to the margins. They are read with a batch, as if they were features. */
import type { Batch, Feature, Model, Schema } from "boostwood";

export const OFFSETS_HELP = 'Added to the margins, one column for each output; "" for none. Default: as in training';

/** A model that was trained with offsets predicts only what is left over, unless it gets them again. */
export function offsetColumns(model: Model, given: readonly string[] | undefined): readonly string[] {
  return given ?? model.data.training.offsets ?? [];
}

export function schemaWithOffsets({ data: { schema } }: Model, names: readonly string[]): Schema {
  const features = new Set(schema.features.map(({ name }) => name));
  const extra = [...new Set(names)].filter((name) => !features.has(name));
  return { ...schema, features: [...schema.features, ...extra.map((name): Feature => ({ name, type: "number" }))] };
}

/** Rows × outputs, or nothing if there are no names. */
export function offsetsOf({ outputs }: Model, { data }: Batch, names: readonly string[]): Float64Array | undefined {
  if (names.length === 0) return undefined;
  if (data.kind !== "table") throw new Error("A LibSVM file has no named columns for --offsets.");
  if (names.length !== outputs) throw new Error(`--offsets needs one column for each of ${outputs} outputs.`);
  const offsets = new Float64Array(data.rows * outputs);
  names.forEach((name, output) => {
    const column = data.columns.find((other) => other.name === name);
    if (column?.type !== "number" || !column.values.every(Number.isFinite)) {
      throw new Error(`The offsets in "${name}" must be finite numbers, with none missing.`);
    }
    column.values.forEach((offset, row) => (offsets[row * outputs + output] = offset));
  });
  return offsets;
}
