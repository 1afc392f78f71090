import { checkExports } from "../compat/exports.js";
import { checkFreshCases } from "../compat/fresh-cases.js";
import { timeLoading } from "../compat/loading.js";
import { compareParameterSets } from "../compat/parameters.js";
import type { Suite } from "../suite.js";

export default {
  about:
    "Imports, exports, translated parameters and load times, against the real libraries (cases: imports, exports, loading, parameters)",
  flags: {
    seed: "The seed of the fresh models that the imports case makes. Default: 2",
    sets: "The parameter sets to run, with commas between. Default: all",
    on: "The tables to run every parameter set on, with commas between. Default: each set's own",
    models: "A folder that keeps the large models between runs of the loading case",
  },
  async run(bench) {
    if (bench.wants("imports")) await checkFreshCases(bench);
    if (bench.wants("exports")) await checkExports(bench);
    if (bench.wants("loading")) await timeLoading(bench);
    if (bench.wants("parameters")) await compareParameterSets(bench);
  },
} satisfies Suite;
