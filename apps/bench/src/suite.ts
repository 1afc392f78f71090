import type { Report } from "./report.js";

/** What the command line asked of a suite. */
export interface Bench {
  readonly threads: readonly number[];
  /** The folder given as `--tables`. Without it, a suite leaves out its cases on real tables. */
  readonly tables?: string;
  /** The values of the suite's own flags. */
  readonly flags: Readonly<Record<string, string | undefined>>;
  /** Whether `--only` lets this case run. */
  wants(name: string): boolean;
  /** Tells stderr what is going on. */
  progress(message: string): void;
  /** Prints a finished table, unless it has no rows. */
  report(report: Report): void;
}

/** The default export of a file in suites/. The file's name is the suite's. */
export interface Suite {
  readonly about: string;
  /** Further flags that take a value, each with a line of help. */
  readonly flags?: Readonly<Record<string, string>>;
  run(bench: Bench): Promise<void>;
}
