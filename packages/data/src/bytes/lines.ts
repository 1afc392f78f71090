import type { ReadSettings } from "../options.js";
import { count } from "../wording.js";
import type { Input } from "./input.js";
import { textChunks } from "./text.js";

/** Lines that are not blank, with their numbers in the file. */
export interface Lines {
  readonly texts: readonly string[];
  readonly numbers: readonly number[];
}

const BATCH_LENGTH = 1 << 18;

/** At least one batch. `maxLength` bounds a line. */
export async function* lineBatches(input: Input, settings: ReadSettings, maxLength: number): AsyncGenerator<Lines> {
  let [texts, numbers]: [string[], number[]] = [[], []];
  let [line, length, empty] = [0, 0, 0];
  let rest = "";
  for await (const chunk of textChunks(input, settings.encoding)) {
    const parts = chunk.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop()!;
    if (rest.length > maxLength) {
      throw new Error(`Line ${line + 1} is longer than the limit of ${count(maxLength)} characters.`);
    }
    for (const part of parts) {
      const text = part.trim();
      line++;
      if (text === "") empty++;
      else numbers[texts.push(text) - 1] = line;
      length += text.length;
    }
    if (empty > settings.limits.emptyRows) throw tooManyEmptyRows(settings.limits.emptyRows);
    if (length < BATCH_LENGTH) continue;
    yield { texts, numbers };
    [texts, numbers, length] = [[], [], 0];
  }
  yield { texts, numbers };
}

export function tooManyEmptyRows(limit: number): Error {
  return new Error(`The file has more than the limit of ${count(limit)} empty rows.`);
}
