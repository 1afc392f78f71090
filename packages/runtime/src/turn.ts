import { nextTurn } from "./platform.js";

/** How long work may hold the event loop. */
const TURN_MILLISECONDS = 12;

/** The coordinating thread's hold on the event loop, which a page needs back to paint and to take input. */
export class Turn {
  private start = performance.now();

  isOver(): boolean {
    return performance.now() - this.start > TURN_MILLISECONDS;
  }

  /** Lets the event loop run, and starts a new turn. */
  async pass(): Promise<void> {
    await nextTurn();
    this.start = performance.now();
  }
}
