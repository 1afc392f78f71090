import type { BoostingContext } from "@boostwood/core";
import type { Block, Struct } from "@boostwood/runtime";
import { DrawLayout, kernelModule, SampleLayout } from "./generated/kernels.js";
import type { TreeSettings } from "./options.js";
import type { RowList } from "./router.js";

/** How many rows' gradient sizes stand for all, when choosing the size that is always drawn. */
const SIZE_SAMPLE = 1024;

export function samplesByClass({ subsamplePositive, subsampleNegative }: TreeSettings): boolean {
  return subsamplePositive !== undefined || subsampleNegative !== undefined;
}

export function samplesRows(settings: TreeSettings): boolean {
  return settings.sampling === "goss" || settings.subsample < 1 || samplesByClass(settings);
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
  readonly sample: Struct<typeof SampleLayout>;
  private readonly draw: Struct<typeof DrawLayout> | undefined;
  private readonly sizes: Block | undefined;
  private lastDraw = -1;

  constructor(private readonly context: BoostingContext<TreeSettings>) {
    const { workspace, targets, settings, seed } = context;
    const { rows } = targets;
    const list = workspace.array(Int32Array, rows);
    for (let row = 0, { values } = list; row < rows; row++) values[row] = row;
    this.sample = workspace.struct(SampleLayout, { rows: list, count: rows });
    if (!samplesRows(settings)) return;

    this.sample.set({ otherRows: workspace.allocate(4 * rows), factors: workspace.allocate(4 * rows) });
    this.sizes = settings.sampling === "uniform" ? undefined : workspace.array(Float64Array, rows);
    this.draw = workspace.struct(DrawLayout, {
      rows,
      seed,
      sizes: this.sizes,
      labels: samplesByClass(settings) ? workspace.copy(Float64Array, targets.labels) : undefined,
      chance: settings.subsampleNegative ?? settings.subsample,
      positiveChance: settings.subsamplePositive ?? settings.subsample,
    });
  }

  /** Draws the sample of one of a round's parallel trees, and returns the rows left out, if any. */
  next(round: number, parallelTree: number): RowList | undefined {
    const { draw, sizes, sample } = this;
    if (!draw) return undefined;
    const { workspace, targets, settings } = this.context;
    if (sizes && parallelTree === 0) draw.set(this.weighBySize(sizes, round));
    const number = Math.floor(round / settings.subsampleEvery) * settings.parallelTrees + parallelTree;
    if (number !== this.lastDraw) workspace.load(kernelModule).drawRows(sample.address, draw.address, number);
    this.lastDraw = number;
    return { address: sample.get("otherRows"), count: targets.rows - sample.get("count") };
  }

  private weighBySize(sizes: Block, round: number): { chance: number; certainSize: number } {
    const { workspace, targets, settings, outputs, gradients, hessians } = this.context;
    const { rows } = targets;
    const goss = settings.sampling === "goss";
    // The first gradients say little about which rows are hard, so GOSS starts with all of them.
    if (goss && round < Math.floor(1 / settings.learningRate)) return { chance: 1, certainSize: 0 };

    const { addSizes } = workspace.load(kernelModule);
    const { values } = sizes;
    values.fill(0);
    for (let first = 0; first < outputs * rows; first += rows) {
      addSizes(sizes.address, gradients.at(first), hessians.at(first), rows, Number(goss));
    }
    const typical = new Float64Array(Math.min(rows, SIZE_SAMPLE));
    const phase = (round * Math.SQRT2) % 1;
    for (let index = 0; index < typical.length; index++) {
      typical[index] = values[Math.floor(((index + phase) * rows) / typical.length)];
    }
    typical.sort();
    if (!goss) return { chance: 0, certainSize: sizeForShare(typical, settings.subsample) };
    const { gossTop, gossOther } = settings;
    return {
      chance: Math.min(1, gossOther / (1 - gossTop)),
      certainSize: typical[Math.floor((1 - gossTop) * typical.length)],
    };
  }
}
