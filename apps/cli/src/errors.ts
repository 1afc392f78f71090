/** Errors in the terms of the command line: its files and its flags. */
import type { Command } from "commander";
import { getSystemErrorMap } from "node:util";

/** A reader's error, whose rows are counted as a person counts them already. */
class FileError extends Error {}

/** A command may read several files, so its errors say which. One from the file system says so already. */
export function inFile(path: string, cause: unknown): unknown {
  if (!(cause instanceof Error) || "code" in cause) return cause;
  return new FileError(`${path === "-" ? "stdin" : path}: ${cause.message}`, { cause });
}

/** The library speaks of `option "maxDepth"`, which is `--max-depth` here. */
export function inTermsOfFlags(message: string, command: Command | undefined): string {
  return message.replace(/(?<=options? |option here is |only with(?:out)? |^)"(\w+)"/g, (quoted, name: string) => {
    const flag = command?.options.find((option) => option.attributeName() === name)?.long;
    return flag ?? quoted;
  });
}

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof FileError) return error.message;
  const { path, errno } = error as NodeJS.ErrnoException;
  const reason = errno === undefined ? undefined : getSystemErrorMap().get(errno)?.[1];
  if (path !== undefined && reason) return `Cannot read ${path}: ${reason}.`;
  // The library counts rows from 0, as a program does.
  return error.message.replace(/(?<= )row (\d+)\b(?!")/g, (_, row: string) => `data row ${Number(row) + 1}`);
}
