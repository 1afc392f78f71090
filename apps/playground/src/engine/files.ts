import { readTable, type Feature, type Model, type Table } from "boostwood";

const MODEL_NAME = /\.(bwm|ubj|model|bst|bin|pkl|pickle|joblib)$/i;
/** LightGBM's text, XGBoost's UBJSON and JSON, and boostwood's JSON. */
const MODEL_START =
  /^\s*(tree\s*\n\s*version=|\{L.{8}learner|\{\s*("learner"|"version"\s*:\s*\[|"format"\s*:\s*"boostwood))/s;
const HEAD_BYTES = 256;

/** Models and tables share the endings .json and .txt, so there the first bytes decide. */
export async function isModelFile(file: File): Promise<boolean> {
  return MODEL_NAME.test(file.name) || MODEL_START.test(await file.slice(0, HEAD_BYTES).text());
}

/** Reads each column as the model did in training, so that a code such as 007 is still the same category. */
export function readForModel(file: File, { data, classes }: Model, target: string | undefined): Promise<Table> {
  const answers = (name: string): Feature =>
    classes ? { name, type: "category", labels: classes } : { name, type: "number" };
  return readTable(file, { schema: data.schema, include: target === undefined ? [] : [answers(target)] });
}
