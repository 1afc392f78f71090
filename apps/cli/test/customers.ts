const CITIES = ["Zürich", "None", "10", "São Paulo, SP"];

/** Made-up customers. They leave if they spend little, or live in the first city. */
export function customers(count, first = 0) {
  return Array.from({ length: count }, (_, index) => {
    const row = first + index;
    const [city, spend] = [CITIES[row % 4], ((row * 37) % 101) + 0.5];
    const signup = new Date(Date.UTC(2024, 0, 1 + (row % 90))).toISOString().slice(0, 10);
    const visits = row % 7 === 0 ? null : row % 5;
    return { id: `C${row}`, signup, city, spend, visits, churned: spend < 30 || row % 4 === 0 ? "yes" : "no" };
  });
}

export function csvOf(records, names = Object.keys(records[0])) {
  const cell = (value) => (String(value).includes(",") ? `"${value}"` : (value ?? ""));
  return [names, ...records.map((record) => names.map((name) => cell(record[name])))].join("\n") + "\n";
}

export const rowsOf = (csv) =>
  csv
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
