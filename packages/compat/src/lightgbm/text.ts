/** Splits LightGBM's model text into its sections. */
import { scanNumbers } from "./numbers.js";

export interface ModelText {
  readonly header: Fields;
  readonly trees: readonly Fields[];
  /** The training parameters, by canonical name. */
  readonly parameters: ReadonlyMap<string, string>;
  /** The JSON that the Python package appends. */
  readonly pandasCategories: string | undefined;
  /** Whether the file ends as a whole one does. Predictions need nothing after the trees, but for category labels. */
  readonly whole: boolean;
}

/** The `key=value` lines of the header or of one tree. */
export class Fields extends Map<string, string> {
  text(key: string): string {
    const value = this.get(key);
    if (value === undefined) throw new Error(`${key} is missing`);
    return value;
  }

  number(key: string): number {
    return this.numbers(key, 1)[0];
  }

  /** A list of exactly `count` numbers with spaces between them. */
  numbers(key: string, count: number): Float64Array {
    const text = count === 0 ? "" : this.text(key);
    const numbers = count >= 0 && count <= text.length ? new Float64Array(count) : undefined;
    if (numbers && scanNumbers(text, numbers, key) === count) return numbers;
    throw new Error(`${key} should have ${count} ${count === 1 ? "entry" : "entries"}`);
  }
}

export function splitModelText(text: string): ModelText {
  const header = new Fields();
  const trees: Fields[] = [];
  const parameters = new Map<string, string>();
  let pandasCategories: string | undefined;
  let inTrees = true;

  for (const line of text.split("\n")) {
    // Not `trim`: a feature's name may end in a space of another kind.
    const content = line.endsWith("\r") ? line.slice(0, -1) : line;
    if (inTrees) {
      const equals = content.indexOf("=");
      const key = (equals < 0 ? content : content.slice(0, equals)).trim();
      if (key === "end of trees") inTrees = false;
      else if (key === "Tree") trees.push(new Fields());
      else if (key !== "") (trees.at(-1) ?? header).set(key, equals < 0 ? "" : content.slice(equals + 1));
    } else if (content.startsWith("pandas_categorical:")) pandasCategories = content.slice(content.indexOf(":") + 1);
    else {
      const match = /^\[(\w+): (.*)\]/.exec(content);
      if (match) parameters.set(match[1], match[2]);
    }
  }
  if (inTrees) throw new Error('the file is cut short: "end of trees" is missing');
  const whole = pandasCategories !== undefined || text.trimEnd().endsWith("end of parameters");
  return { header, trees, parameters, pandasCategories, whole };
}
