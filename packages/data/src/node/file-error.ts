import { messageOf } from "../wording.js";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file or folder",
  ENOTDIR: "there is no such folder",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
};

/** Node's own messages name system calls and temporary files. */
export function fileError(action: "read" | "write", path: string, cause: unknown): Error {
  const { code = "" } = cause as NodeJS.ErrnoException;
  const error = new Error(`Cannot ${action} ${path}: ${REASONS[code] ?? messageOf(cause)}.`, { cause });
  return Object.assign(error, { code });
}
