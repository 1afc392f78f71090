/** Flags from option tables. They only turn text into values: the library checks those. */
import type { Option as Declaration, OptionTable } from "boostwood";
import { InvalidArgumentError, Option, type Command } from "commander";

/** A command's flags by option name. A flag that was not given is absent. */
export type Flags = Readonly<Record<string, unknown>>;

export function flagName(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function negated(flag: string): string {
  return flag.replace("--", "--no-");
}

export function parseNumber(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text);
  if (Number.isNaN(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

/** Items between commas, added to those of earlier uses of the flag. `\,` is a comma within an item. */
export function parseList(text: string, earlier: readonly string[] = []): string[] {
  const items = text.split(/(?<!\\),/).map((item) => item.replaceAll("\\,", ",").trim().normalize());
  return [...earlier, ...items.filter((item) => item !== "")];
}

/** `age=1,price=-1`. */
export function parsePairs(text: string, earlier: Readonly<Record<string, number>> = {}): Record<string, number> {
  const pairs = parseList(text).map((item): [string, number] => {
    const [, name, value] = /^(.*)[=:]([^=:]+)$/s.exec(item) ?? [];
    if (name === undefined) throw new InvalidArgumentError("It must be name=number pairs with commas between them.");
    return [name.trim(), parseNumber(value)];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

/** A number, a list of numbers, or else the word itself. */
export function parseSetting(text: string): number | number[] | string {
  const numbers = parseList(text).map(Number);
  return numbers.length === 0 || numbers.some(Number.isNaN) ? text : numbers.length === 1 ? numbers[0] : numbers;
}

function flagsFor(name: string, declaration: Declaration): Option[] {
  const flag = flagName(name);
  const help = "default" in declaration ? `${declaration.help}. Default: ${declaration.default}` : declaration.help;
  switch (declaration.type) {
    case "number":
    case "integer":
      return [new Option(`${flag} <${declaration.type}>`, help).argParser(parseNumber)];
    case "boolean":
      return [
        new Option(flag, declaration.default === false ? declaration.help : `${help}. The opposite: ${negated(flag)}`),
        new Option(negated(flag)).hideHelp(),
      ];
    case "choice":
      return [new Option(`${flag} <choice>`, help).choices(declaration.choices)];
    case "integerByColumn":
      return [new Option(`${flag} <column=n,...>`, help).argParser(parsePairs)];
    case "columnGroups":
      return [
        new Option(`${flag} <columns>`, `${help}. Give it once for each group`).argParser(
          (text, earlier: string[][] = []) => [...earlier, parseList(text)],
        ),
      ];
  }
}

/** Adds a flag for each option, under a heading of the help. Defaults are left to the library. */
export function addTableFlags(command: Command, heading: string, table: OptionTable): void {
  command.optionsGroup(heading);
  for (const [name, declaration] of Object.entries(table)) {
    for (const flag of flagsFor(name, declaration)) command.addOption(flag);
  }
}

/** The flags that were given, among these names. */
export function pickFlags(flags: Flags, names: readonly string[]): Record<string, unknown> {
  return Object.fromEntries(names.filter((name) => flags[name] !== undefined).map((name) => [name, flags[name]]));
}
