import { rmSync, type Stats } from "node:fs";
import { open, realpath, rename, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { fileError } from "./file-error.js";

type Contents = string | Uint8Array | AsyncIterable<string | Uint8Array>;

const PERMISSION_BITS = 0o7777;

async function replace(target: string, contents: Contents, existing: Stats | undefined): Promise<void> {
  const temporary = join(
    dirname(target),
    `.${basename(target).slice(0, 60)}.${Math.random().toString(36).slice(2)}.tmp`,
  );
  const discard = (): void => rmSync(temporary, { force: true });
  process.once("exit", discard);
  try {
    const file = await open(temporary, "wx");
    try {
      if (existing) await file.chmod(existing.mode & PERMISSION_BITS);
      await writeFile(file, contents);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(temporary, target);
  } finally {
    process.off("exit", discard);
    discard();
  }
}

/**
 * Writes beside the file and renames at the end, so that the path holds all of the old contents or all of the new,
 * whatever stops the process. It keeps a link and the file's permissions, and writes to a pipe or a device directly.
 */
export async function writeFileAtomically(location: string | URL, contents: Contents): Promise<void> {
  const path = location instanceof URL ? fileURLToPath(location) : location;
  try {
    const existing = await stat(path).catch(() => undefined);
    if (existing && !existing.isFile()) await writeFile(path, contents);
    else await replace(existing ? await realpath(path) : path, contents, existing);
  } catch (error) {
    // Errors of the contents' own making pass as they are.
    throw error instanceof Error && "syscall" in error ? fileError("write", path, error) : error;
  }
}
