import type { BoostingContext } from "@boostwood/core";
import type { Block, Struct } from "@boostwood/runtime";
import { nodeCount, toModelTree, TreeSlots, withValues, type BinnedTree } from "./binned-tree.js";
import { BatchLayout, kernelModule, type Kernels } from "./generated/kernels.js";
import { allocateGrowers, type Grower } from "./grower-memory.js";
import { grownLeaves } from "./leaves/grown-leaves.js";
import { LinearFitter } from "./leaves/linear-fit.js";
import { refitValues } from "./leaves/refit.js";
import type { TrainingMatrix } from "./matrix.js";
import type { TreeSettings } from "./options.js";
import { Router } from "./router.js";
import type { RowSet } from "./row-set.js";
import { RowSampler, samplesRows } from "./row-sampler.js";
import { addressesOf, isWorthSharing } from "./threads.js";
import { treeLimits } from "./tree-limits.js";

/** The most work, in histogram updates, that a thread is given at once in whole trees: about 20 ms. */
const WHOLE_TREES_WORK = 50e6;
/** Under this much work a tree, threads lose more by meeting at every level than by ending a round unevenly. */
const SMALL_TREE_WORK = 4e6;
const MAX_BATCH_NODES = 2 ** 18;

/** Grows trees on the current gradients, and keeps the margins of all rows up to date. */
export class TreeBuilder {
  private readonly kernels: Kernels;
  private readonly sampler: RowSampler | undefined;
  private readonly growers: Grower[];
  private readonly slots: TreeSlots;
  private readonly router: Router;
  private readonly batch: Struct<typeof BatchLayout>;
  private readonly batchSize: number;
  private readonly treeWork: number;
  /** Whether each thread grows trees of its own, rather than all threads sharing each step of one tree. */
  private readonly wholeTrees: boolean;
  private readonly linear: LinearFitter | undefined;
  /** Set where leaves are fitted again from their rows. */
  private readonly leafRows: Block<Int32Array> | undefined;
  /** The margins that the gradients were taken at, where a leaf may be refitted after they have moved on. */
  private fittedMargins: Float64Array | undefined;

  constructor(
    private readonly context: BoostingContext<TreeSettings>,
    matrix: TrainingMatrix,
    readonly training: RowSet,
    readonly validation: readonly RowSet[],
  ) {
    const { workspace, settings, objective, outputs, seed, gradients, hessians } = context;
    const { binned, struct } = matrix;
    const limits = treeLimits(binned, settings);
    this.kernels = workspace.load(kernelModule);
    this.sampler = samplesRows(settings) ? new RowSampler(context) : undefined;

    const passes = 1 + Math.log2(limits.maxLeaves) / 2;
    this.treeWork =
      passes * binned.rows * (struct.get("updatesPerRow") + 8) + limits.maxNodes * struct.get("usedSlots");
    const revisesLeaves = settings.linearLeaves || objective.refitLeaf !== undefined;
    const spreadsEvenly = outputs >= workspace.threads * (this.treeWork < SMALL_TREE_WORK ? 1 : 3);
    this.wholeTrees = !revisesLeaves && this.treeWork < WHOLE_TREES_WORK && spreadsEvenly;
    const treesPerThread = Math.min(WHOLE_TREES_WORK / this.treeWork, MAX_BATCH_NODES / limits.maxNodes);
    this.batchSize = this.wholeTrees ? Math.min(outputs, workspace.threads * Math.ceil(treesPerThread)) : 1;

    const plan = { workspace, matrix, limits, settings, seed, factors: this.sampler?.factors };
    this.growers = allocateGrowers(plan, this.wholeTrees ? workspace.threads : 1);
    this.slots = new TreeSlots(workspace, limits, this.batchSize, settings.linearLeaves);
    this.router = new Router(workspace, limits, this.slots);
    const growers = addressesOf(workspace, this.growers);
    this.batch = workspace.struct(BatchLayout, {
      trees: this.slots.first,
      gradients,
      hessians,
      margins: training.target,
      growers,
    });
    this.leafRows = revisesLeaves ? workspace.array(Int32Array, binned.rows) : undefined;
    this.linear = settings.linearLeaves ? new LinearFitter(context, this.growers[0], training) : undefined;
  }

  async updateGradients(): Promise<void> {
    const { objective, settings, margins } = this.context;
    await this.context.updateGradients();
    const servesSeveralTrees = settings.mode === "forest" || settings.parallelTrees > 1;
    if (objective.refitLeaf && servesSeveralTrees) this.fittedMargins = margins.values.slice();
  }

  /** Grows a round's trees, and adds `rate` times each to all margins. */
  async growRound(round: number, rate: number): Promise<BinnedTree[]> {
    const { outputs, settings } = this.context;
    const trees: BinnedTree[] = [];
    for (let parallelTree = 0; parallelTree < settings.parallelTrees; parallelTree++) {
      if (this.sampler) await this.sampler.next(round, parallelTree);
      for (let firstOutput = 0; firstOutput < outputs; firstOutput += this.batchSize) {
        const count = Math.min(this.batchSize, outputs - firstOutput);
        this.training.target.set({ factor: rate });
        this.batch.set({ firstOutput, draw: round * settings.parallelTrees + parallelTree });
        const grown = this.wholeTrees ? await this.growWhole(count) : [await this.growInSteps()];
        trees.push(...grown);
        if (this.sampler) await this.router.add(count, rate, this.training, this.sampler.factors);
        for (const set of this.validation) await this.router.add(count, rate, set);
      }
    }
    return trees;
  }

  /** Adds `factor` times some finished trees to the sets' margins. */
  async add(trees: readonly BinnedTree[], factor: number, sets: readonly RowSet[]): Promise<void> {
    for (const tree of trees) {
      this.slots.write(0, tree);
      for (const set of sets) await this.router.add(1, factor, set);
    }
  }

  private async growWhole(count: number): Promise<BinnedTree[]> {
    await this.context.workspace.run(this.kernels.growTree, this.batch, count, isWorthSharing(count * this.treeWork));
    const trees: BinnedTree[] = [];
    for (let index = 0; index < count; index++) trees.push(this.readTree(index));
    return trees;
  }

  private async growInSteps(): Promise<BinnedTree> {
    const [grower] = this.growers;
    this.kernels.beginTree(grower.address, this.batch.address, 0);
    await this.runSteps(grower);
    if (this.leafRows) this.kernels.gatherLeafRows(grower.address, this.leafRows.address);
    if (this.linear) await this.linear.fit(this.slots.first.get("nodeCount"));
    const tree = this.context.objective.refitLeaf ? this.refitLeaves(this.readTree(0), grower) : this.readTree(0);
    await this.runSteps(grower);
    return tree;
  }

  private async runSteps(grower: Grower): Promise<void> {
    const { advance, runStep } = this.kernels;
    for (let tasks = advance(grower.address); tasks > 0; tasks = advance(grower.address)) {
      await this.context.workspace.run(runStep, grower, tasks);
    }
  }

  private readTree(slot: number): BinnedTree {
    const tree = this.slots.read(slot);
    if (nodeCount(tree) > 0) return tree;
    throw new Error(
      `The objective "${this.context.objective.spec.name}" gave a gradient or hessian that is not finite, or a ` +
        `negative hessian, for output ${tree.output}. Check its derivatives, or lower "learningRate".`,
    );
  }

  private refitLeaves(grown: BinnedTree, grower: Grower): BinnedTree {
    const tree = toModelTree(grown, this.training.binned.bins, 1);
    const leaves = grownLeaves(this.context.workspace, grower, tree);
    const margins = this.fittedMargins ?? this.context.margins.values;
    const values = refitValues(this.context, tree, leaves, margins, this.sampler?.factors.values);
    const refitted = withValues(grown, (node) => values[node]);
    this.slots.write(0, refitted);
    return refitted;
  }
}
