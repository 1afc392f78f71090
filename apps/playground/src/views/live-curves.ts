import type { Curve, Learning } from "@boostwood/report";
import type { Progress } from "boostwood";

interface GrowingCurve extends Curve {
  readonly rounds: number[];
  readonly values: number[];
  past?: boolean;
}

const MOST_CURVES = 40;

/** The learning curves of a training that is under way. Automatic training makes many runs, and each starts new ones. */
export class LiveCurves {
  private curves: GrowingCurve[] = [];
  private metric: string | undefined;
  private last: Progress | undefined;

  add(progress: Progress): void {
    const { round, stage, scores } = progress;
    if (scores.length === 0) return;
    this.metric ??= scores[0].metric;
    if (this.last && (stage !== this.last.stage || round <= this.last.round)) {
      this.curves = this.curves.slice(-MOST_CURVES).map((curve) => ({ ...curve, past: true }));
    }
    this.last = progress;
    for (const { set, value } of scores.filter(({ metric }) => metric === this.metric)) {
      let curve = this.curves.find(({ name, past }) => name === set && !past);
      if (!curve) this.curves.push((curve = { name: set, rounds: [], values: [] }));
      curve.rounds.push(round);
      curve.values.push(value);
    }
  }

  get learning(): Learning | undefined {
    return this.metric === undefined ? undefined : { metric: this.metric, curves: this.curves };
  }
}
