import { checkOptions, refuseUnknown, type OptionTable } from "@boostwood/core";
import { DEFAULT_QUEUE } from "./protocol.js";

/** What coordinators and workers both take. */
export interface ClusterOptions {
  /** Keeps groups of workers on one Redis apart. Default: "jobs". */
  readonly queue?: string;
  /** A folder that all machines see. Data then goes through it, and not through Redis. */
  readonly shared?: string;
  readonly onNote?: (note: string) => void;
}

/** Checks the common options and those in `table`. `more` names the caller's others. Returns the queue's name. */
export function checkClusterOptions(options: ClusterOptions, table: OptionTable, more: readonly string[] = []): string {
  refuseUnknown(options, ["queue", "shared", "onNote", ...Object.keys(table), ...more]);
  checkOptions(table, options);
  const { queue = DEFAULT_QUEUE } = options;
  if (/^[\w.-]+$/.test(queue)) return queue;
  throw new RangeError(`The option "queue" must be a name of letters, digits, ".", "_" and "-", but is "${queue}".`);
}
