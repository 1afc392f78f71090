/** The kernels' state for every output, and the passes that a round is made of. */
import type { BoostingContext } from "@boostwood/core";
import type { Block, Struct, Task } from "@boostwood/runtime";
import { LANES, positionOf, type Design } from "./design.js";
import { DescentLayout, kernelModule, MomentsLayout, RowJobLayout, RowSumsLayout } from "./generated/kernels.js";
import type { Kernels } from "./generated/kernels.js";
import type { LinearSettings } from "./options.js";

const DOUBLE = Float64Array.BYTES_PER_ELEMENT;
/** About 5 µs of work: the least that is worth handing to another thread. */
const CHUNK_ROWS = 16_384;
/** Fewer rows than this fit in one core's cache, and lose more by leaving it than a second thread gains. */
const SHARED_ROWS = 65_536;
/** Chunks start on a cache line. */
const ROW_ALIGNMENT = 4 * LANES;
/** Gradients and hessians that are all but zero are scaled as if they were this big. */
const LEAST_UNIT = 1e-150;
/**
 * A term stops once its rows have less hessian than this share of one row's at the start. It keeps the weight of a
 * category with only one class from growing for ever.
 */
const LEAST_HESSIAN = 1e-5;

type SumName = keyof typeof RowSumsLayout.fields;

export class Descents {
  readonly terms: number;
  /** Outputs × terms, before this round, with those of a continued model. */
  readonly weights: Block;
  /** Outputs × terms: how far this round would move them. */
  readonly steps: Block;
  /** Outputs × terms: each output's terms, in the order of their visits. */
  readonly orders: Block<Int32Array>;
  private readonly sizes: Block;
  private readonly kernels: Kernels;
  private readonly descents: Struct<typeof DescentLayout>[];
  private readonly addresses: Block<Uint32Array>;
  private readonly rowJob: Struct<typeof RowJobLayout>;
  private readonly sums: Struct<typeof RowSumsLayout>;
  private readonly chunks: number;
  private reach = 1;

  constructor(
    private readonly context: BoostingContext<LinearSettings>,
    private readonly design: Design,
  ) {
    const { workspace, outputs, settings, targets } = context;
    const terms = (this.terms = design.means.length);
    const aligned = (rows: number): number => Math.ceil(rows / ROW_ALIGNMENT) * ROW_ALIGNMENT;
    const chunkRows = aligned(targets.rows / Math.ceil(targets.rows / CHUNK_ROWS));
    const chunks = (this.chunks = Math.ceil(targets.rows / chunkRows));
    this.kernels = workspace.load(kernelModule);
    this.weights = workspace.array(Float64Array, outputs * terms);
    this.steps = workspace.array(Float64Array, outputs * terms);
    this.sizes = workspace.array(Float64Array, outputs * terms);
    this.orders = workspace.array(Int32Array, outputs * terms);
    this.descents = Array.from({ length: outputs }, (_, output) =>
      workspace.struct(DescentLayout, {
        rows: workspace.allocate(positionOf(aligned(targets.rows))),
        terms: design.terms,
        weights: this.weights.at(output * terms),
        steps: this.steps.at(output * terms),
        chunks,
        chunkRows,
        moments: workspace.structs(MomentsLayout, chunks),
        center: settings.center,
        learningRate: settings.learningRate,
        l1: settings.l1 * design.totalWeight,
        l2: settings.l2 * design.totalWeight,
      }),
    );
    this.addresses = workspace.copy(
      Uint32Array,
      this.descents.map(({ address }) => address),
    );
    this.sums = workspace.structs(RowSumsLayout, outputs * chunks);
    this.rowJob = workspace.struct(RowJobLayout, {
      descents: this.addresses,
      margins: context.margins,
      gradients: context.gradients,
      hessians: context.hessians,
      columnBytes: targets.rows * DOUBLE,
      chunks,
      sums: this.sums,
    });
  }

  /** Starts a round at the latest review's gradients, with each bias's step. Hessians count `reach` times smaller. */
  begin(reach: number): Promise<void> {
    const { settings, targets } = this.context;
    const unitOf = (sum: number): number => Math.max(sum / targets.rows, LEAST_UNIT);
    this.reach = reach;
    this.steps.values.fill(0);
    this.descents.forEach((descent, output) => {
      const [gradient, hessian] = [this.sum("gradient", output), this.sum("hessian", output)];
      const shift = hessian > 0 ? (-settings.learningRate * gradient) / hessian : 0;
      const leastHessian = descent.get("leastHessian") || (LEAST_HESSIAN * hessian) / targets.rows;
      descent.set({ reach, hessian, leastHessian, shift, biasStep: reach * shift, slope: gradient + hessian * shift });
      descent.set({ gradientUnit: unitOf(this.sum("gradientSize", output)), hessianUnit: unitOf(hessian) });
    });
    return this.overRows(this.kernels.packRows);
  }

  /** Steps the first `count` terms of each output's order. */
  visit(count: number): Promise<void> {
    return this.descend(count, undefined);
  }

  /** Outputs × terms: the size of the step that each term would take now. The orders must list every term. */
  async survey(): Promise<Float64Array> {
    await this.descend(this.terms, this.sizes);
    return this.sizes.values;
  }

  biasStep(output: number): number {
    return this.descents[output].get("biasStep");
  }

  /** Adds a share of the round's move to the margins. Returns the derivatives along the whole move from before. */
  async move(share: number): Promise<{ slope: number; curvature: number }> {
    this.rowJob.set({ factor: share * this.reach });
    await this.overRows(this.kernels.moveMargins);
    return { slope: this.reach * this.sum("slope"), curvature: this.reach * this.sum("curvature") };
  }

  /** Brings the gradients up to date with the margins, and returns their slope along the round's move. */
  async review(): Promise<number> {
    await this.context.updateGradients();
    await this.overRows(this.kernels.reviewStep);
    return this.reach * this.sum("slope");
  }

  private async descend(count: number, sizes: Block | undefined): Promise<void> {
    const { descents, kernels, orders, terms, chunks } = this;
    const { workspace, targets } = this.context;
    descents.forEach((descent, output) => {
      const first = output * terms;
      descent.set({ next: orders.at(first), end: orders.at(first + count), sizes: sizes?.at(first) });
    });
    // Threads take an output each where there are enough of them, and otherwise share each dense column's rows.
    if (descents.length >= workspace.threads || targets.rows < SHARED_ROWS) {
      const isWorthSharing = (this.design.entries * count) / terms > CHUNK_ROWS;
      return workspace.run(kernels.descendOutput, this.addresses, descents.length, isWorthSharing);
    }
    for (const descent of descents) {
      while (kernels.descend(descent.address, 1)) await workspace.run(kernels.measureChunk, descent, chunks);
    }
  }

  private overRows(kernel: Task): Promise<void> {
    const { workspace, margins, outputs } = this.context;
    return workspace.run(kernel, this.rowJob, outputs * this.chunks, margins.length >= SHARED_ROWS);
  }

  /** Over one output's chunks, or over all. */
  private sum(name: SumName, output?: number): number {
    const [first, last] = output === undefined ? [0, this.descents.length - 1] : [output, output];
    let total = 0;
    for (let task = first * this.chunks; task < (last + 1) * this.chunks; task++) total += this.sums.at(task).get(name);
    return total;
  }
}
