/** Edits between two words, where swapping neighbours counts as one. */
function editDistance(a: string, b: string): number {
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        row[j] = Math.min(row[j], beforeLast[j - 2] + 1);
      }
    }
    [beforeLast, last] = [last, row];
  }
  return last[b.length];
}

const COMPARED_CHARACTERS = 64;

function simplify(name: string): string {
  return name
    .toLowerCase()
    .replace(/[\s_.-]/g, "")
    .slice(0, COMPARED_CHARACTERS);
}

/** The candidate that `name` is most likely a slip for, if any is close. Case and word separators do not count. */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = simplify(name);
  let nearest: string | undefined;
  let bound = Math.min(wanted.length, Math.floor(wanted.length / 3) + 1.5);
  for (const candidate of candidates) {
    const other = simplify(candidate);
    const extended = Math.min(wanted.length, other.length) > 2 && (other.includes(wanted) || wanted.includes(other));
    const distance = Math.min(editDistance(wanted, other), extended ? 2 : Infinity);
    if (distance < bound) [nearest, bound] = [candidate, distance];
  }
  return nearest;
}

/** A sentence to append to an error message, with its leading space, or "" if no candidate is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const nearest = nearestName(name, candidates);
  return nearest === undefined ? "" : ` Did you mean ${JSON.stringify(nearest)}?`;
}

/** For the packages that have no option tables. A misspelt option must not pass for its default. */
export function checkOptionNames(options: unknown, known: readonly string[]): void {
  if (typeof options === "string")
    throw new TypeError(`Options go in an object, such as { ${known[0]}: "${options}" }.`);
  // Array methods such as `map` pass an index here.
  if (typeof options !== "object") return;
  for (const name in options) {
    if (known.includes(name)) continue;
    throw new TypeError(
      `There is no option "${name}".${didYouMean(name, known) || ` The options are ${known.join(", ")}.`}`,
    );
  }
}
