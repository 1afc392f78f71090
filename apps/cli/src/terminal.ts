/** Messages and progress, which go to stderr. */
import type { Progress } from "boostwood";

const CLEAR_LINE = "\r\x1b[K";
const BAR_WIDTH = 24;
const REDRAW_MILLISECONDS = 80;

/** Names and labels come from files, and must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
}

/** A mistyped flag is repeated in its error, with any Redis URL that it holds. */
function withoutPasswords(text: string): string {
  return text.replace(/\b(rediss?:\/\/)(?!\[)\S*@/g, "$1…@");
}

/** One line. */
export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`${withoutPasswords(printable(message)).trim()}\n`);
}

export function note(message: string): void {
  tell(`note: ${message}`);
}

export function formatScore(value: number): string {
  return Number.isNaN(value) ? "undefined" : String(Number(value.toPrecision(5)));
}

export function plural(count: number, noun: string): string {
  // toLocaleString takes 15 ms to load its data.
  return `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ",")} ${noun}${count === 1 ? "" : "s"}`;
}

/** An `onRound` that draws a bar, or nothing where stderr is no terminal. */
export function progressBar(): ((progress: Progress) => void) | undefined {
  if (!process.stderr.isTTY) return undefined;
  let drawnAt = -Infinity;
  return ({ round, rounds, scores, stage }) => {
    if (performance.now() - drawnAt < REDRAW_MILLISECONDS) return;
    drawnAt = performance.now();
    const bar = "█".repeat(Math.round((BAR_WIDTH * round) / rounds)).padEnd(BAR_WIDTH, "░");
    const latest = scores.map(({ set, metric, value }) => `${set} ${metric} ${formatScore(value)}`);
    const line = [bar, `${round}/${rounds}`, ...(stage ? [stage] : []), ...latest].join("  ");
    process.stderr.write(CLEAR_LINE + printable(line).slice(0, (process.stderr.columns || 80) - 1));
  };
}
