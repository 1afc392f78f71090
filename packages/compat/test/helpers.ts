/** What the tests of parameters, exports and further training share. */
import { seededRandom } from "@boostwood/core";
import { readFileSync } from "node:fs";

export const parameterFile = (name) => readFileSync(new URL(`fixtures/parameters/${name}`, import.meta.url), "utf8");

const CITIES = ["Łódź", "東京", "a b", 'q"x,y', "10", "🙂"];

/** Records with numbers, categories and gaps, and a target of each kind. The numbers are float32s. */
export function shopRecords(count) {
  const random = seededRandom(7);
  const below = (limit) => Math.floor(random() * limit);
  const sometimes = (value) => (random() < 0.1 ? null : value);
  return Array.from({ length: count }, () => {
    const [x, price, city, member] = [Math.fround(random() * 2 - 1), below(300) / 64, below(6), random() < 0.4];
    const amount = Math.exp((x + Math.sin(price * 3) + Math.sin(city * 2) + Number(member) + random()) / 3);
    const features = { x, "unit price": sometimes(price), city: sometimes(CITIES[city]), member };
    return { features, amount, large: amount > 1.3, size: amount < 1 ? "s" : amount < 1.5 ? "m" : "l" };
  });
}

/** The features, and one target's labels. */
export function shopProblem(target, count = 400) {
  const records = shopRecords(count);
  return { data: records.map(({ features }) => features), labels: records.map((record) => record[target]) };
}
