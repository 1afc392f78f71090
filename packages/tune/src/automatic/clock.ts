import type { Progress, RunOptions } from "@boostwood/core";

/** Passes progress on, and knows when to stop: once the time budget is spent, or `onRound` has said so. */
export class Clock {
  private readonly deadline: number;
  private wasStopped = false;

  constructor(
    seconds = Infinity,
    private readonly onRound: RunOptions["onRound"],
  ) {
    this.deadline = performance.now() + 1000 * seconds;
  }

  get isUp(): boolean {
    return this.wasStopped || performance.now() > this.deadline;
  }

  /** The `onRound` of one run. */
  watch(stage: string): (progress: Progress) => Promise<"stop" | undefined> {
    return async (progress) => {
      if ((await this.onRound?.({ ...progress, stage })) === "stop") this.wasStopped = true;
      return this.isUp ? "stop" : undefined;
    };
  }
}
