import { checkOptionNames, validateModel, type ModelData } from "@boostwood/model";
import { readBinary, SIGNATURE, writeBinary } from "./binary.js";
import { FORMAT_NAME, readJson, writeJson } from "./json.js";

export type ModelFormat = "binary" | "json";
export type ModelSource = Uint8Array | ArrayBuffer | string;

/** The name comes first in a file of ours, and early in one whose keys a tool has sorted. */
const SNIFFED_LENGTH = 65_536;
const JSON_MARK = /* @__PURE__ */ new RegExp(`"format"\\s*:\\s*"${FORMAT_NAME}"`);

function viewOf(source: ModelSource): Uint8Array | string {
  if (typeof source === "string") return source;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (typeof source?.byteLength === "number") return new Uint8Array(source);
  throw new TypeError("A model file must be given as a Uint8Array, an ArrayBuffer or text.");
}

function isBinary(content: Uint8Array | string): content is Uint8Array {
  return typeof content !== "string" && SIGNATURE.every((byte, i) => content[i] === byte);
}

function textOf(content: Uint8Array | string, length = content.length): string {
  if (typeof content !== "string") return new TextDecoder().decode(content.subarray(0, length));
  return content.slice(0, length).trimStart();
}

function isBinaryReadAsText(start: string): boolean {
  return start.startsWith("BWM", 1);
}

/** Whether a file claims to be a boostwood model, in either form. */
export function isNativeModel(source: ModelSource): boolean {
  const content = viewOf(source);
  const start = textOf(content, SNIFFED_LENGTH);
  return isBinary(content) || isBinaryReadAsText(start) || JSON_MARK.test(start);
}

/** Writes a model as .bwm bytes or as JSON text. A model that could not be loaded again is refused. */
export function serializeModel(data: ModelData, options?: { readonly format?: "binary" }): Uint8Array<ArrayBuffer>;
export function serializeModel(data: ModelData, options: { readonly format: "json" }): string;
export function serializeModel(data: ModelData, options?: { readonly format?: ModelFormat }): Uint8Array | string;
export function serializeModel(data: ModelData, options?: { readonly format?: ModelFormat }): Uint8Array | string {
  checkOptionNames(options, ["format"]);
  const format = options?.format ?? "binary";
  if (format !== "binary" && format !== "json") {
    throw new RangeError(`"format" must be "binary" or "json", not ${JSON.stringify(format)}.`);
  }
  validateModel(data);
  return format === "json" ? writeJson(data) : writeBinary(data);
}

function read(content: Uint8Array | string): ModelData {
  if (isBinary(content)) return readBinary(content);
  if (!isNativeModel(content)) throw new Error("This is not a boostwood model file.");
  const text = textOf(content);
  if (isBinaryReadAsText(text))
    throw new Error("This binary model file was read as text, which destroys it. Read it as bytes.");
  return readJson(text);
}

/** Reads either form and validates all of it. The result shares no memory with `source`. */
export function deserializeModel(source: ModelSource): ModelData {
  const data = read(viewOf(source));
  validateModel(data);
  return data;
}
