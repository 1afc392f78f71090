import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { seededRandom } from "../shapes.js";

export const ORDER_COUNTS = [300_000, 3_000_000];
const ROWS_A_WRITE = 10_000;
const HEADER = "day,shop,channel,items,price,discount,distance,rating,returned\n";

function* orderLines(rows: number): Generator<string> {
  const { uniform } = seededRandom(5);
  const below = (limit: number): number => Math.floor(uniform() * limit);
  const days = Array.from({ length: 1000 }, (_, day) => new Date(Date.UTC(2022, 0, day)).toISOString().slice(0, 10));
  const line = (): string => {
    const [price, rating] = [uniform() * 500, below(6)];
    const amounts = [1 + below(9), price.toFixed(2), below(30), (uniform() * 900).toFixed(1), rating || ""];
    const returned = uniform() < price / 1000 + (rating === 1 ? 0.3 : 0) ? "yes" : "no";
    return `${[days[below(1000)], `shop ${below(400)}`, ["web", "store", "phone"][below(3)], ...amounts, returned].join(",")}\n`;
  };
  yield HEADER;
  for (let row = 0; row < rows; row += ROWS_A_WRITE) yield Array.from({ length: ROWS_A_WRITE }, line).join("");
}

/** Writes a made-up CSV of dates, text, numbers and gaps, whose target is "returned". Returns its path. */
export async function writeOrders(folder: string, rows: number): Promise<string> {
  const path = join(folder, `orders-${rows}.csv`);
  await writeFile(path, orderLines(rows));
  return path;
}
