import { importModel, type ImportOptions } from "@boostwood/compat";
import { checkOptionNames, createModel, type Model } from "@boostwood/model";
import {
  deserializeModel,
  isNativeModel,
  serializeModel,
  type ModelFormat,
  type ModelSource,
} from "@boostwood/serialize";

export interface SaveOptions {
  /** Compact "binary" (the default) or readable "json". */
  readonly format?: ModelFormat;
}

export function saveModel(model: Model, options?: { readonly format?: "binary" }): Uint8Array<ArrayBuffer>;
export function saveModel(model: Model, options: { readonly format: "json" }): string;
export function saveModel(model: Model, options?: SaveOptions): Uint8Array | string;
export function saveModel(model: Model, options?: SaveOptions): Uint8Array | string {
  if (!model?.data) throw new TypeError("saveModel needs a model. Was `train` awaited?");
  return serializeModel(model.data, options);
}

/** Reads the content of a model file: boostwood's, XGBoost's or LightGBM's. The options are for the last two. */
export function loadModel(source: ModelSource, options?: ImportOptions): Model {
  checkOptionNames(options, ["rounds", "categoryColumns"]);
  return createModel(isNativeModel(source) ? deserializeModel(source) : importModel(source, options));
}
