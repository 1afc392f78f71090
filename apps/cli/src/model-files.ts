import type { ImportOptions, Model } from "boostwood";
import { readModel, writeModel } from "boostwood/node";
import { inFile } from "./errors.js";
import { withOrderlyExit } from "./output.js";

export const MODEL_HELP = "A boostwood, XGBoost or LightGBM model";

export async function readModelFile(path: string, options?: ImportOptions): Promise<Model> {
  try {
    return await readModel(path, options);
  } catch (error) {
    throw inFile(path, error);
  }
}

export function writeModelFile(path: string, model: Model): Promise<void> {
  return withOrderlyExit(() => writeModel(path, model));
}
