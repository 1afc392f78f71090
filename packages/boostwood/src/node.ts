/** What needs a file system. */
import type { ImportOptions } from "@boostwood/compat";
import { readFileBytes, writeFileAtomically } from "@boostwood/data/node";
import { checkOptionNames, type Model } from "@boostwood/model";
import { loadModel, saveModel, type SaveOptions } from "./model-files.js";

export * from "@boostwood/data/node";

export async function readModel(path: string | URL, options?: ImportOptions): Promise<Model> {
  return loadModel(await readFileBytes(path), options);
}

/** The file is replaced whole or not at all. A name that ends in `.json` gets JSON, and any other the binary format. */
export async function writeModel(path: string | URL, model: Model, options: SaveOptions = {}): Promise<void> {
  checkOptionNames(options, ["format"]);
  const { format = /\.json$/i.test(String(path)) ? "json" : "binary" } = options;
  await writeFileAtomically(path, saveModel(model, { format }));
}
