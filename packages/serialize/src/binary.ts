/** The compact form: a signature, the version, the length and a checksum, then sections. */
import type { LinearTerms, ModelData } from "@boostwood/model";
import crc32 from "crc-32";
import {
  checkVersion,
  damaged,
  FORMAT_VERSION,
  headOf,
  OPTIONAL_TERMS,
  parse,
  readHead,
  stringify,
} from "./document.js";
import { readForest, writeForest } from "./forest.js";
import { SectionReader, writeSection } from "./sections.js";

/** "\x89BWM": its first byte is no text, so no editor takes the file for text. */
export const SIGNATURE = [0x89, 0x42, 0x57, 0x4d];
const Offset = { version: 4, length: 8, checksum: 12, body: 16 } as const;

function writeLinear(linear: LinearTerms | undefined): ArrayLike<number>[] {
  return (["starts", "weights", ...OPTIONAL_TERMS] as const).map((key) => linear?.[key] ?? []);
}

function readLinear(reader: SectionReader): LinearTerms | undefined {
  const starts = reader.integers("starts of the linear terms");
  const weights = reader.floats("linear weights");
  const optional = OPTIONAL_TERMS.map((key) => [key, reader.floats("linear terms")] as const);
  const present = Object.fromEntries(optional.filter(([, values]) => values.length > 0));
  return starts.length > 0 ? { starts, weights, ...present } : undefined;
}

export function writeBinary(data: ModelData): Uint8Array<ArrayBuffer> {
  const head = new TextEncoder().encode(stringify(headOf({ ...data, linear: undefined })));
  const sections = [head, ...writeLinear(data.linear), ...writeForest(data.trees)].map(writeSection);
  const bytes = new Uint8Array(sections.reduce<number>((total, section) => total + section.length, Offset.body));
  let end: number = Offset.body;
  for (const section of sections) bytes.set(section, (end += section.length) - section.length);
  const view = new DataView(bytes.buffer);
  bytes.set(SIGNATURE);
  view.setUint32(Offset.version, FORMAT_VERSION, true);
  view.setUint32(Offset.length, bytes.length, true);
  view.setInt32(Offset.checksum, crc32.buf(bytes.subarray(Offset.body)), true);
  return bytes;
}

export function readBinary(bytes: Uint8Array): ModelData {
  if (bytes.length < Offset.body) throw damaged("it is cut short");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  checkVersion(view.getUint32(Offset.version, true));
  const length = view.getUint32(Offset.length, true);
  if (length !== bytes.length) {
    throw damaged(
      `it ${length > bytes.length ? "is cut short" : "is too long"}, with ${bytes.length} bytes instead of ${length}`,
    );
  }
  const body = bytes.subarray(Offset.body);
  if (view.getInt32(Offset.checksum, true) !== crc32.buf(body)) throw damaged("its checksum does not match");
  const reader = new SectionReader(body);
  const head = readHead(parse(reader.text("model's fields")), readLinear(reader));
  const trees = readForest(reader);
  reader.end();
  return { ...head, trees };
}
