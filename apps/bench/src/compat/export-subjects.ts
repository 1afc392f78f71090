/** Models to export: the importers' fixtures, and some of every kind trained here. */
import {
  loadModel,
  matrix,
  train,
  type DenseMatrix,
  type Feature,
  type Model,
  type RecordRow,
  type TrainOptions,
} from "boostwood";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../shapes.js";
import { ROOT } from "./fresh-cases.js";

export interface Subject {
  readonly name: string;
  readonly model: Model;
  /** Categories as codes. */
  readonly rows: DenseMatrix;
  /** The same rows, with labels. */
  readonly records: readonly RecordRow[];
}

const FIXTURES = join(ROOT, "packages/compat/test/fixtures/interop");
const CITIES = ["Łódź", "東京", "a b", 'q"x,y', "10", "2", "🙂", "Oslo"];

const TRAINED: Readonly<Record<string, TrainOptions>> = {
  squared: { target: "amount" },
  logistic: { target: "large", objective: { name: "logistic", sigmoid: 0.7 } },
  softmax: { target: "size" },
  "one against all": { target: "size", objective: "oneVsAll" },
  tweedie: { target: "amount", objective: { name: "tweedie", power: 1.3 } },
  quantiles: { target: "amount", objective: { name: "quantile", alpha: [0.4, 0.5, 0.6] } },
  expectiles: { target: "amount", objective: { name: "expectile", alpha: [0.2, 0.8] } },
  "two targets": { target: ["amount", "x"] },
  deep: { target: "amount", growth: "leafwise", maxLeaves: 200 },
  dart: { target: "large", mode: "dart" },
  forest: { target: "size", mode: "forest", subsample: 0.6 },
  "parallel trees": { target: "size", parallelTrees: 2, subsample: 0.6 },
  "linear leaves": { target: "amount", linearLeaves: true },
  linear: { target: "size", booster: "gblinear" },
  "linear on numbers": {
    target: "size",
    booster: "gblinear",
    imputeMissing: false,
    ignore: ["city", "shop", "member", "day"],
  },
  automatic: { target: "large", rounds: undefined },
};

/** Rows that every target can be given: known categories, finite numbers, and none that LightGBM reads as 0. */
function subjectOf(name: string, model: Model, candidates: readonly RecordRow[]): Subject {
  const { features } = model.data.schema;
  function encode(feature: Feature, cell: RecordRow[string]): number | undefined {
    if (cell === null || cell === undefined) return NaN;
    const value = feature.type === "category" ? feature.labels.indexOf(cell as string) : Number(cell);
    if (feature.type !== "number") return Number.isInteger(value) && value >= 0 && value < 2 ** 24 ? value : undefined;
    return value === 0 || (Math.abs(value) > 1e-30 && Number.isFinite(value)) ? value : undefined;
  }
  const encoded = candidates.map((record) => features.map((feature) => encode(feature, record[feature.name])));
  const usable = encoded.map((row) => !row.includes(undefined));
  const values = Float64Array.from(encoded.filter((_, row) => usable[row]).flat() as number[]);
  return {
    name,
    model,
    rows: matrix(values, { columns: features.length }),
    records: candidates.filter((_, row) => usable[row]),
  };
}

function fixtureSubject(name: string): Subject {
  const text = readFileSync(join(FIXTURES, name, "case.json"), "utf8");
  const { model, rows, featureNames } = JSON.parse(text) as {
    model: string;
    rows: (string | number | null)[][];
    featureNames: string[];
  };
  // A model from elsewhere follows float32 inputs only.
  const rounded = (cell: string | number | null): typeof cell => (typeof cell === "number" ? Math.fround(cell) : cell);
  const records = rows.map((row) =>
    Object.fromEntries(row.map((cell, column) => [featureNames[column], rounded(cell)])),
  );
  return subjectOf(name, loadModel(readFileSync(join(FIXTURES, name, model))), records);
}

function shopRecords(count: number): RecordRow[] {
  const { uniform, normal } = seededRandom(7);
  const below = (limit: number): number => Math.floor(uniform() * limit);
  const sometimes = <Value>(value: Value): Value | null => (uniform() < 0.1 ? null : value);
  return Array.from({ length: count }, () => {
    const [x, price, city, shop, member, day] = [
      normal(),
      below(300) / 100,
      below(CITIES.length),
      below(150),
      uniform() < 0.4,
      below(400),
    ];
    const amount = Math.exp(
      (x + Math.sin(price * 3) + Math.sin(city * (shop % 4)) + Math.sin(shop) + Number(member) + day / 200) / 3,
    );
    const features = {
      x,
      "unit price": sometimes(price),
      city: sometimes(CITIES[city]),
      shop: sometimes(shop * 7 - 20),
      member,
    };
    return {
      ...features,
      day: new Date(Date.UTC(2024, 0, day)),
      amount,
      large: amount > 1.6,
      size: ["s", "m", "l"][Math.min(Math.floor(amount), 2)],
    };
  });
}

export async function exportSubjects(): Promise<Subject[]> {
  const subjects = readdirSync(FIXTURES).map(fixtureSubject);
  const records = shopRecords(2200);
  for (const [name, options] of Object.entries(TRAINED)) {
    const ignore = [
      ...["amount", "large", "size"].filter((column) => ![options.target].flat().includes(column)),
      ...(options.ignore ?? []),
    ];
    const categorical = ignore.includes("shop") ? [] : ["shop"];
    const model = await train(records.slice(200), { rounds: 10, threads: 1, categorical, ...options, ignore });
    subjects.push(subjectOf(`trained: ${name}`, model, records.slice(0, 200)));
  }
  return subjects;
}
