import { applyTransform, type ObjectiveSpec, type OutputTransform } from "@boostwood/model";
import type { Metric, Scored, Targets } from "./contracts.js";

/** Swaps the axes of `values`, which has `height` runs of equal length. One run or runs of one need no copy. */
export function transpose(values: Float64Array, height: number): Float64Array {
  const width = values.length / height;
  if (height <= 1 || width <= 1) return values;
  const swapped = new Float64Array(values.length);
  for (let run = 0; run < height; run++) {
    for (let place = 0; place < width; place++) swapped[place * height + run] = values[run * width + place];
  }
  return swapped;
}

/** Margins (outputs × rows) as metrics take them. */
export class ScoredMargins implements Scored {
  readonly outputs: number;
  private transformed: Float64Array | undefined;

  constructor(
    readonly targets: Targets,
    readonly transform: OutputTransform,
    readonly margins: Float64Array,
    readonly objective?: ObjectiveSpec,
  ) {
    this.outputs = margins.length / targets.rows;
  }

  get predictions(): Float64Array {
    if (this.transform.type === "identity") return this.margins;
    if (!this.transformed) {
      const byRow =
        this.outputs > 1 && this.targets.rows > 1 ? transpose(this.margins, this.outputs) : this.margins.slice();
      applyTransform(this.transform, byRow, this.outputs);
      this.transformed = transpose(byRow, this.targets.rows);
    }
    return this.transformed;
  }
}

/** A score as a number to minimise. An undefined score is the worst. */
export function asLoss(metric: Pick<Metric, "direction">, score: number): number {
  if (Number.isNaN(score)) return Infinity;
  return metric.direction === "minimize" ? score : -score;
}
