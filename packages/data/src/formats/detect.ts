import { startsWith } from "../bytes/input.js";
import { encodingOf } from "../bytes/text.js";
import type { FormatName } from "../options.js";

const MAGIC_NUMBERS: readonly (readonly [string, FormatName])[] = [
  ["PAR1\x15", "parquet"],
  ["ARROW1\0", "arrow"],
  ["\xff\xff\xff\xff", "arrow"],
];
const UNSUPPORTED = [
  ["PK\x03\x04", "a zip archive or an Excel workbook. Unpack it, or save the sheet as CSV"],
  ["\xd0\xcf\x11\xe0", "an Excel workbook. Save the sheet as CSV"],
  ["\x28\xb5\x2f\xfd", "compressed with zstd. Unpack it, or use gzip"],
  ["\xfd7zXZ", "compressed with xz. Unpack it, or use gzip"],
  ["BZh91AY", "compressed with bzip2. Unpack it, or use gzip"],
  ["FEA1", "Feather of version 1. Save it again with a newer pandas or arrow"],
];
/** JSON below a comment or a code fence is no CSV either. The JSON reader's error names that line. */
const JSON_START = /^\s*(?:(?:\/\/|#|```).*[\r\n]+)*(?:\[\s*[[{\]]|\{\s*["}])/;
/** Comments and rows of only a label may come before the first index:value. */
const LIBSVM_START = /^(?:[ \t]*(?:#.*|[-+.\d]+[ \t]*)?[\r\n])*[ \t]*(?:[-+.\de]+[ \t]+)?(?:qid|\d+):[-+.\de]+(?:\s|$)/;

export function detectFormat(head: Uint8Array): FormatName {
  for (const [magic, format] of MAGIC_NUMBERS) if (startsWith(head, magic)) return format;
  for (const [magic, what] of UNSUPPORTED) if (startsWith(head, magic)) throw new Error(`The file is ${what}.`);
  const text = new TextDecoder(encodingOf(head, undefined)).decode(head);
  return JSON_START.test(text) ? "json" : LIBSVM_START.test(text) ? "libsvm" : "csv";
}
