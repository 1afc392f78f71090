import { readTable } from "boostwood/node";
import { measure } from "../measure.js";

export interface Reading {
  readonly seconds: number;
  /** How far memory rose. */
  readonly megabytes?: number;
  /** The whole process at its largest. */
  readonly peakMegabytes?: number;
  readonly columnMegabytes: number;
}

export default async function read(path: string): Promise<Reading> {
  const before = process.memoryUsage.rss() / 1e6;
  const { seconds, megabytes, result } = await measure(async () => {
    const { columns } = await readTable(path);
    return columns.reduce(
      (sum, column) => sum + (column.type === "number" ? column.values : column.codes).byteLength,
      0,
    );
  });
  return { seconds, megabytes, peakMegabytes: megabytes && before + megabytes, columnMegabytes: result / 1e6 };
}
