/** A library's parameters as a translator reads them. It notes which were read, so that none is dropped silently. */
import { didYouMean } from "@boostwood/model";
import { asTyped } from "../xgboost/objectives.js";
import {
  spellingsOf,
  type Parameter,
  type ParameterSource,
  type ParameterTable,
  type TranslatedOptions,
  type Value,
} from "./parameter.js";
import { parseLiteral, parseParameterText, type Entry } from "./text.js";

/** XGBoost's configuration is 7 levels deep. */
const MAX_DEPTH = 12;
const FLAGS = new Map<unknown, boolean>(
  Object.entries({ true: true, 1: true, "+": true, false: false, 0: false, "-": false }),
);

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const show = (value: unknown): string =>
  typeof value === "function"
    ? "a function"
    : typeof value === "number" || typeof value === "bigint"
      ? `${value}`
      : JSON.stringify(value).slice(0, 80);

/** `get_params()` gives null for whatever is left at its default. */
const isUnset = (value: unknown): boolean =>
  value === null ||
  value === undefined ||
  Number.isNaN(value) ||
  (Array.isArray(value) && value.length === 0) ||
  (typeof value === "string" && /^(|\(\)|\[\]|nan|NaN|null)$/.test(value.trim()));

const nestsBeyond = (levels: number, value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((each) => nestsBeyond(levels - 1, each)));

export function entriesOf(source: ParameterSource): Entry[] {
  const parsed = typeof source === "string" ? parseParameterText(source) : source;
  if (nestsBeyond(MAX_DEPTH, parsed))
    throw new RangeError(`The parameters are nested more than ${MAX_DEPTH} levels deep.`);
  if (isRecord(parsed) && !(parsed instanceof Uint8Array))
    return parsed instanceof Map ? [...(parsed as Map<string, unknown>)] : Object.entries(parsed);
  if (Array.isArray(parsed) && parsed.every((entry) => Array.isArray(entry) && typeof entry[0] === "string"))
    return parsed as Entry[];
  throw new TypeError("The parameters must be an object, a list of pairs, or the text of a file.");
}

export class Given {
  private readonly entries = new Map<string, Entry>();
  private readonly read = new Set<string>();
  private readonly notes: string[] = [];

  constructor(
    private readonly table: ParameterTable,
    entries: readonly Entry[],
    other: ParameterTable,
  ) {
    const spellings = spellingsOf(table);
    for (const entry of entries) {
      const name = spellings.get(entry[0]);
      if (name === undefined) {
        const hint = spellingsOf(other).has(entry[0]) ? ` It is one of ${other.library}'s.` : "";
        throw new TypeError(
          `Unknown ${table.library} parameter "${entry[0]}".${hint}${didYouMean(entry[0], [...spellings.keys()])}`,
        );
      }
      if (!isUnset(entry[1])) this.add(name, entry);
    }
  }

  private add(name: string, entry: Entry): void {
    const rival = this.entries.get(name) ?? entry;
    const [winner, loser] = this.table.precedence(entry[0], rival[0], name) < 0 ? [entry, rival] : [rival, entry];
    this.entries.set(name, winner);
    if (show(winner[1]) !== show(loser[1]))
      this.notes.push(`${winner[0]} = ${show(winner[1])} overrides ${loser[0]} = ${show(loser[1])}.`);
  }

  /** Whether it was given, and differs from its default. */
  changed(name: string): boolean {
    return this.entries.has(name) && this.parse(name) !== this.table.parameters[name].default;
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  /** The value in its declared type, or the default. */
  value(name: string): unknown {
    this.read.add(name);
    return this.parse(name);
  }

  number(name: string, fallback?: number): number {
    const value = this.value(name);
    return this.has(name) ? this.toNumber(name, value) : (fallback ?? (value as number));
  }

  flag(name: string): boolean {
    return this.value(name) as boolean;
  }

  /** What `choices` has for the parameter's value, or for what that stands for. */
  choose<Choice>(name: string, choices: Readonly<Record<string, Choice>>, value = this.value(name) as string): Choice {
    if (Object.hasOwn(choices, value)) return choices[value];
    return this.fail(name, `is not one of ${Object.keys(choices).join(", ")}`);
  }

  /** The items of a list, or of text such as `a,b` or `(1, -1)`. */
  list(name: string): unknown[] {
    const value = this.value(name) ?? [];
    if (typeof value !== "string") return Array.isArray(value) ? value : [value];
    return value
      .replace(/^[[(]|[\])]$/g, "")
      .split(",")
      .map((item) => item.trim().replace(/^["']|["']$/g, ""))
      .filter(Boolean);
  }

  numbers(name: string): number[] {
    return this.list(name).map((item) => this.toNumber(name, item));
  }

  /** Lists of columns, or text such as `[0,1],[2,3]`. */
  groups(name: string): (string | number)[][] {
    let value = this.value(name);
    try {
      if (typeof value === "string") value = parseLiteral(/^[[(]\s*[[(]/.test(value) ? value : `[${value}]`);
    } catch {
      value = undefined;
    }
    return Array.isArray(value) && value.every(Array.isArray)
      ? (value as (string | number)[][])
      : this.fail(name, "is not a list of lists of columns");
  }

  /** The options that these parameters become as they are. Those with no value are left out. */
  copy(...names: string[]): TranslatedOptions {
    const entries = names.map((name): Entry => [this.table.parameters[name].option!, this.value(name)]);
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  note(name: string, text: string): void {
    this.notes.push(`${this.entries.get(name)?.[0] ?? name}: ${text}.`);
  }

  fail(name: string, problem: string): never {
    const [spelling, value] = this.entries.get(name) ?? [name, this.parse(name) ?? null];
    throw new RangeError(`${this.table.library}'s ${spelling} = ${show(value)} ${problem}.`);
  }

  refuse(name: string, reason: string): never {
    return this.fail(name, `is not supported: ${reason}`);
  }

  /** Accounts for every parameter, and returns the notes. */
  finish(): string[] {
    const ignored: string[] = [];
    const unused: string[] = [];
    for (const [name, [spelling]] of this.entries) {
      const { status, note }: Parameter = this.table.parameters[name];
      if (!this.changed(name)) continue;
      if (status === "unsupported") this.refuse(name, note!);
      else if (status === "irrelevant") ignored.push(spelling);
      else if (!this.read.has(name)) unused.push(spelling);
      else if (status === "approximate") this.note(name, note!);
    }
    if (unused.length > 0)
      this.notes.push(`Without effect beside the other parameters, as in ${this.table.library}: ${unused.join(", ")}.`);
    if (ignored.length > 0) this.notes.push(`Left out, as they do not define the model: ${ignored.join(", ")}.`);
    return this.notes;
  }

  private parse(name: string): unknown {
    const fallback: Value | undefined = this.table.parameters[name].default;
    const value = this.entries.get(name)?.[1] ?? fallback;
    switch (typeof fallback) {
      case "number":
        return this.toNumber(name, value);
      case "boolean":
        return (
          FLAGS.get(show(value).replaceAll('"', "").trim().toLowerCase()) ??
          this.fail(name, "is neither true nor false")
        );
      case "string":
        return typeof value === "string" ? value.trim().toLowerCase() : this.fail(name, "is not a name");
      default:
        return typeof value === "string" ? value.trim() : value;
    }
  }

  private toNumber(name: string, value: unknown): number {
    const number = typeof value === "string" ? Number(value) : value;
    if (typeof number !== "number" || !Number.isFinite(number)) return this.fail(name, "is not a number");
    return typeof value === "string" && !Number.isInteger(number) && this.table.library === "XGBoost"
      ? asTyped(number)
      : number;
  }
}
