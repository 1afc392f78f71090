import type { BoostingContext } from "@boostwood/core";
import type { Struct } from "@boostwood/runtime";
import type { Grower } from "../grower-memory.js";
import { ExtentLayout, FitJobLayout, FitScratchLayout, kernelModule } from "../generated/kernels.js";
import type { TreeSettings } from "../options.js";
import type { RowSet } from "../row-set.js";
import { addressesOf, isWorthSharing, perThread } from "../threads.js";

/** The cost of fitting a row, in histogram updates. */
const ROW_WORK = 40;

function extentOf(values: Float64Array): { low: number; high: number } {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return { low, high };
}

/** Fits a linear model in each leaf of the tree that was just grown. */
export class LinearFitter {
  private readonly job: Struct<typeof FitJobLayout>;

  constructor(
    private readonly context: BoostingContext<TreeSettings>,
    grower: Grower,
    { binned, rawColumns, target }: RowSet,
  ) {
    const { workspace, settings } = context;
    const { fitBlockRows, maxTerms } = workspace.load(kernelModule);
    const extents = workspace.structs(ExtentLayout, binned.bins.length);
    rawColumns.forEach(({ values }, feature) => extents.at(feature).set(extentOf(values)));
    // A split after the last bin has no cut, and lets every value through.
    const cuts = binned.bins.map((bins) => workspace.copy(Float64Array, [...bins.cuts, Infinity]));
    const scratch = perThread(workspace, () =>
      workspace.struct(FitScratchLayout, {
        extents: workspace.structs(ExtentLayout, maxTerms()),
        origins: workspace.array(Float64Array, maxTerms()),
        equations: workspace.array(Float64Array, (maxTerms() + 1) * (maxTerms() + 2)),
        gradients: workspace.array(Float64Array, fitBlockRows()),
        hessians: workspace.array(Float64Array, fitBlockRows()),
        weighted: workspace.array(Float64Array, fitBlockRows()),
        values: workspace.array(Float64Array, maxTerms() * fitBlockRows()),
      }),
    );
    this.job = workspace.struct(FitJobLayout, {
      linearL2: settings.linearL2,
      grower,
      columns: target.get("rawColumns"),
      cuts: addressesOf(workspace, cuts),
      extents,
      scratch,
    });
  }

  fit(nodes: number): Promise<void> {
    const { workspace, targets } = this.context;
    return workspace.run(
      workspace.load(kernelModule).fitLinearLeaf,
      this.job,
      nodes,
      isWorthSharing(targets.rows * ROW_WORK),
    );
  }
}
