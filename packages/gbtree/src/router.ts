import type { Block, Struct, Workspace } from "@boostwood/runtime";
import type { TreeSlots } from "./binned-tree.js";
import { kernelModule, RouteJobLayout, RouteScratchLayout } from "./generated/kernels.js";
import type { RowSet } from "./row-set.js";
import { isWorthSharing, perThread } from "./threads.js";
import type { TreeLimits } from "./tree-limits.js";

/** Few enough rows for their list, bins and margins to stay in the cache. */
const TASK_ROWS = 8192;
/** The cost of routing a row through a tree, in histogram updates. */
const ROW_WORK = 10;

/** Sends binned rows down the trees in some slots, and adds each row's leaf to its margin. */
export class Router {
  private readonly job: Struct<typeof RouteJobLayout>;

  constructor(
    private readonly workspace: Workspace,
    { maxNodes, maxBins }: TreeLimits,
    slots: TreeSlots,
  ) {
    const scratch = perThread(workspace, () =>
      workspace.struct(RouteScratchLayout, {
        rows: workspace.allocate(4 * TASK_ROWS),
        spareRows: workspace.allocate(4 * TASK_ROWS),
        sides: workspace.allocate(maxBins),
        starts: workspace.allocate(4 * maxNodes),
        ends: workspace.allocate(4 * maxNodes),
      }),
    );
    this.job = workspace.struct(RouteJobLayout, { trees: slots.first, rowsPerTask: TASK_ROWS, scratch });
  }

  /** Adds `factor` times each of the first `trees` slots, which must be for different outputs. */
  add(trees: number, factor: number, set: RowSet, leftOutBy?: Block<Float32Array>): Promise<void> {
    const { rows, columns } = set.binned;
    this.job.set({ margins: set.target.set({ factor }), columns, factors: leftOutBy, treeCount: trees });
    const { route } = this.workspace.load(kernelModule);
    const tasks = trees * Math.ceil(rows / TASK_ROWS);
    return this.workspace.run(route, this.job, tasks, isWorthSharing(trees * rows * ROW_WORK));
  }
}
