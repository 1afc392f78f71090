import { startsWith, type Input } from "./input.js";

/** Decoded at a time. Strings this short die young, which costs the garbage collector nothing. */
const SLICE_BYTES = 1 << 15;

export function encodingOf(head: Uint8Array, given: string | undefined): string {
  if (startsWith(head, "\xff\xfe")) return "utf-16le";
  if (startsWith(head, "\xfe\xff")) return "utf-16be";
  return given ?? "utf-8";
}

/** The input as text in which every line ends in "\n", the last one too. */
export async function* textChunks(input: Input, encoding: string | undefined): AsyncGenerator<string> {
  const decoder = new TextDecoder(encodingOf(input.head, encoding), { fatal: true });
  const decode = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch (cause) {
      throw new Error(
        `The file is not valid ${decoder.encoding.toUpperCase()} text. ` +
          'Set the option "encoding" to the one it was saved in, such as "windows-1252".',
        { cause },
      );
    }
  };

  let last = "\n";
  for await (const chunk of input.chunks) {
    for (let start = 0; start < chunk.length; start += SLICE_BYTES) {
      const decoded = decode(chunk.subarray(start, start + SLICE_BYTES));
      const text = last === "\r" && decoded.startsWith("\n") ? decoded.slice(1) : decoded;
      last = decoded.at(-1) ?? last;
      yield text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
    }
  }
  decode();
  if (last !== "\n" && last !== "\r") yield "\n";
}
