import { seededRandom } from "@boostwood/core";
import { gbtree } from "@boostwood/gbtree";
import { squared } from "@boostwood/objectives";

export const regression = { booster: gbtree, objective: squared(), target: "y", threads: 1 };

export function makeRows(count, makeRow, seed = 1) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, (_, row) => makeRow(random, row));
}

/** The noise has a deviation of 0.29, and the whole of `y` one of 1.2. */
export function smoothRows(count, seed) {
  return makeRows(
    count,
    (random) => {
      const [a, b, c] = [random(), random(), random()];
      return { a, b, c, y: 3 * a + Math.sin(6 * b) + random() - 0.5 };
    },
    seed,
  );
}

export function rmse(model, rows) {
  const squares = model.predict(rows).reduce((sum, value, row) => sum + (value - rows[row].y) ** 2, 0);
  return Math.sqrt(squares / rows.length);
}
