import { seededRandom } from "@boostwood/core";

/** Records with gaps, a category and weights. `price` is a number to predict, and `grade` one of three classes. */
export function makeRows(count) {
  const random = seededRandom(7);
  return Array.from({ length: count }, () => {
    const [size, age, town] = [random(), random(), Math.floor(6 * random())];
    const price = 3 * size - age * age + (town % 2) + 0.3 * random();
    const grade = price < 1 ? "low" : price < 2.4 ? "fair" : "high";
    return { size, age: age < 0.1 ? null : age, town: `town ${town}`, weight: 0.5 + random(), price, grade };
  });
}

export function toCsv(rows) {
  return [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => `${cells.join(",")}\n`).join("");
}
