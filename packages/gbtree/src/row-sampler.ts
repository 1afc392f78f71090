import type { BoostingContext } from "@boostwood/core";
import type { Block, Struct, Task } from "@boostwood/runtime";
import { DrawLayout, kernelModule } from "./generated/kernels.js";
import type { TreeSettings } from "./options.js";
import { isWorthSharing } from "./threads.js";

/** How many rows' gradient sizes stand for all, when choosing the size that is always drawn. */
const SIZE_SAMPLE = 1024;
const TASK_ROWS = 8192;

export function samplesByClass({ subsamplePositive, subsampleNegative }: TreeSettings): boolean {
  return subsamplePositive !== undefined || subsampleNegative !== undefined;
}

export function samplesRows(settings: TreeSettings): boolean {
  return settings.sampling === "goss" || settings.subsample < 1 || samplesByClass(settings);
}

/** A row's chance where neither its class nor its size gives it another. 0 says that it goes by size alone. */
function baseChance({ sampling, subsample, subsampleNegative, gossTop, gossOther }: TreeSettings): number {
  if (sampling === "goss") return Math.min(1, gossOther / (1 - gossTop));
  return sampling === "gradient" ? 0 : (subsampleNegative ?? subsample);
}

/** The size μ at which drawing each row with the chance `min(1, size / μ)` takes this share of the rising `sizes`. */
function sizeForShare(sizes: Float64Array, share: number): number {
  let uncertainTotal = sizes.reduce((total, size) => total + size, 0);
  for (let certain = 0; ; certain++) {
    const largest = sizes[sizes.length - 1 - certain];
    const remaining = share * sizes.length - certain;
    if (remaining <= 1 || largest <= uncertainTotal / remaining) return uncertainTotal / remaining;
    uncertainTotal -= largest;
  }
}

/** Draws the rows that each tree is grown on. */
export class RowSampler {
  /** By row: what its gradient is multiplied by, and 0 if it was not drawn. */
  readonly factors: Block<Float32Array>;
  private readonly draw: Struct<typeof DrawLayout>;
  private readonly sizes: Block | undefined;
  private lastDraw = -1;

  constructor(private readonly context: BoostingContext<TreeSettings>) {
    const { workspace, targets, settings, seed, outputs, gradients, hessians } = context;
    const { rows } = targets;
    this.factors = workspace.array(Float32Array, rows);
    this.sizes = settings.sampling === "uniform" ? undefined : workspace.array(Float64Array, rows);
    this.draw = workspace.struct(DrawLayout, {
      rows,
      outputs,
      seed,
      gradients,
      hessians,
      rowsPerTask: TASK_ROWS,
      factors: this.factors,
      sizes: this.sizes,
      labels: samplesByClass(settings) ? workspace.copy(Float64Array, targets.labels) : undefined,
      chance: baseChance(settings),
      positiveChance: settings.subsamplePositive ?? settings.subsample,
    });
  }

  /** Draws the sample of one of a round's parallel trees. */
  async next(round: number, parallelTree: number): Promise<void> {
    const { draw, sizes } = this;
    const { workspace, settings } = this.context;
    const { drawRows, finishDraw } = workspace.load(kernelModule);
    if (sizes && parallelTree === 0) draw.set({ certainSize: await this.certainSize(sizes, round) });
    const number = Math.floor(round / settings.subsampleEvery) * settings.parallelTrees + parallelTree;
    if (number === this.lastDraw) return;
    this.lastDraw = number;
    draw.set({ number });
    await this.overRows(drawRows);
    finishDraw(draw.address);
  }

  private overRows(kernel: Task): Promise<void> {
    const { workspace, targets } = this.context;
    return workspace.run(kernel, this.draw, Math.ceil(targets.rows / TASK_ROWS), isWorthSharing(2 * targets.rows));
  }

  /** Measures the rows' gradients, and returns the size from which a row is always drawn. */
  private async certainSize(sizes: Block, round: number): Promise<number> {
    const { workspace, targets, settings } = this.context;
    const { rows } = targets;
    const goss = settings.sampling === "goss";
    // The first gradients say little about which rows are hard, so GOSS starts with all of them.
    if (goss && round < Math.floor(1 / settings.learningRate)) return 0;

    await this.overRows(workspace.load(kernelModule).measureSizes);
    const { values } = sizes;
    const typical = new Float64Array(Math.min(rows, SIZE_SAMPLE));
    const phase = (round * Math.SQRT2) % 1;
    for (let index = 0; index < typical.length; index++) {
      typical[index] = values[Math.floor(((index + phase) * rows) / typical.length)];
    }
    typical.sort();
    return goss
      ? typical[Math.floor((1 - settings.gossTop) * typical.length)]
      : sizeForShare(typical, settings.subsample);
  }
}
