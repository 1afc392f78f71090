/** Results, which go to stdout or to a file. */
import { writeFileAtomically } from "boostwood/node";
import { once } from "node:events";
import { accessSync, constants, statSync, type Stats } from "node:fs";
import { constants as system } from "node:os";
import { dirname } from "node:path";
import { clearProgress, printable } from "./terminal.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export function print(text: string): void {
  clearProgress();
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Columns that line up. */
export function printRows(rows: readonly (readonly string[])[]): void {
  if (rows.length === 0) return;
  const widths = rows[0].map((_, column) => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const line = (row: readonly string[]): string => row.map((cell, column) => cell.padEnd(widths[column])).join("  ");
  print(rows.map((row) => printable(line(row)).trimEnd()).join("\n"));
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Refuses, before any work, a path that cannot be written or that would replace one of the inputs. */
export function checkOutput(path: string | undefined, inputs: readonly string[]): void {
  if (path === undefined || path === "-") return;
  const existing = statOf(path);
  if (existing?.isDirectory()) throw new Error(`Cannot write ${path}: it is a folder.`);
  if (existing && !existing.isFile()) return;
  if (existing && inputs.map(statOf).some((input) => input?.ino === existing.ino && input.dev === existing.dev)) {
    throw new Error(`The output ${path} would replace an input. Choose another name.`);
  }
  try {
    accessSync(existing ? path : dirname(path), constants.W_OK);
  } catch (cause) {
    const reason = statOf(dirname(path))?.isDirectory() ? "permission is denied" : "there is no such folder";
    throw new Error(`Cannot write ${path}: ${reason}.`, { cause });
  }
}

function exitBySignal(signal: NodeJS.Signals): void {
  process.exit(128 + system.signals[signal]);
}

/** While a file is written, a signal ends the process in a way that removes the temporary file. */
export async function withOrderlyExit(write: () => Promise<void>): Promise<void> {
  for (const signal of STOP_SIGNALS) process.on(signal, exitBySignal);
  try {
    await write();
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, exitBySignal);
  }
}

/** Writes to the file, all or nothing, or to stdout where the path is left out or is "-". */
export async function writeOutput(
  path: string | undefined,
  contents: string | Uint8Array | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  if (path !== undefined && path !== "-") return withOrderlyExit(() => writeFileAtomically(path, contents));
  for await (const chunk of typeof contents === "string" || "byteLength" in contents ? [contents] : contents) {
    if (!process.stdout.write(chunk)) await once(process.stdout, "drain");
  }
}
