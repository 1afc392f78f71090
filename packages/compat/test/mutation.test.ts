// Whatever is done to a file, the answer is an error of ours or a model that predicts.
import { seededRandom } from "@boostwood/core";
import { createModel, matrix } from "@boostwood/model";
import { describe, expect, test } from "vitest";
import { fromLightGBMParams, fromXGBoostParams, importModel } from "../src/index.js";
import { parameterFile } from "./helpers.js";
import { readCase } from "./interop.js";

const ROUNDS = Number(process.env.BOOSTWOOD_MUTATIONS ?? 60);
const ODD_NUMBERS = [
  "0",
  "1",
  "-1",
  "2",
  "0.5",
  "65535",
  "2147483647",
  "4294967296",
  "1e30",
  "-1e999",
  "NaN",
  "null",
  "[]",
  "",
];
/** What the engine says when a check is missing. */
const UNCHECKED =
  /Cannot read prop|is not a function|is not iterable|Invalid (typed )?array length|call stack|allocation failed|out of bounds|outside the bounds|undefined/;

const MUTATIONS = {
  "cut short": (bytes, below) => bytes.subarray(0, below(bytes.length)),
  "flipped bits": (bytes, below) => {
    const copy = Buffer.from(bytes);
    for (let flips = 1 + below(3); flips > 0; flips--) copy[below(copy.length)] ^= 1 << below(8);
    return copy;
  },
  "a piece lost or doubled": (bytes, below) => {
    const at = below(bytes.length);
    return Buffer.concat([bytes.subarray(0, at), bytes.subarray(Math.max(at + below(120) - 60, 0))]);
  },
  // In a binary file this hits the counts that are kept as text.
  "an odd number": (bytes, below) => {
    const text = bytes.toString("latin1");
    const keyed = [...text.matchAll(below(2) ? /(?<=[=:["]|: |\0.)-?\d[\d.eE+-]*/g : /-?\d[\d.eE+-]*/g)];
    const { index, 0: number } = keyed[below(keyed.length)];
    return Buffer.from(
      text.slice(0, index) + ODD_NUMBERS[below(ODD_NUMBERS.length)] + text.slice(index + number.length),
      "latin1",
    );
  },
};

/** Returns how many of the mutants were refused. */
function tryMutants(bytes, mutate, read, use = () => {}) {
  const random = seededRandom(bytes.length);
  let refused = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const mutant = mutate(bytes, (limit) => Math.floor(random() * limit));
    let result;
    try {
      result = read(mutant);
    } catch (error) {
      expect(error.message, `mutant ${round}`).not.toMatch(UNCHECKED);
      refused++;
      continue;
    }
    use(result);
  }
  return refused;
}

function predictFrom(data) {
  const columns = data.schema.features.length;
  const rows = matrix(new Float64Array(2 * columns).fill(NaN, columns), { columns });
  expect(createModel(data).predict(rows)).toHaveLength(2 * data.intercept.length);
}

describe.each(Object.entries(MUTATIONS))("%s", (_, mutate) => {
  test.each([
    "xgboost-1.7.6-dart",
    "xgboost-3.4.2-pandas-strings",
    "xgboost-3.4.2-multi-output-tree",
    "xgboost-3.4.2-gblinear-multiclass",
    "xgboost-3.4.2-ubj-pandas-strings",
    "xgboost-1.7.6-ubj",
    "lightgbm-4.7.0-pandas-strings",
    "lightgbm-4.7.0-linear-tree",
    "lightgbm-4.7.0-rf-multiclass",
  ])("in %s", (name) => {
    expect(tryMutants(readCase(name).bytes, mutate, importModel, predictFrom)).toBeGreaterThan(0);
  });

  test.each([
    ["XGBClassifier.txt", fromXGBoostParams],
    ["config-poisson.json", fromXGBoostParams],
    ["lightgbm-defaults.txt", fromLightGBMParams],
  ])("in %s", (name, translate) => {
    expect(
      tryMutants(Buffer.from(parameterFile(name)), mutate, (bytes) => translate(bytes.toString())),
    ).toBeGreaterThan(0);
  });
});

test("no cut of a model file loads as a model that predicts otherwise", () => {
  for (const name of ["xgboost-3.4.2-ubj-pandas-strings", "lightgbm-4.7.0-pandas-integers"]) {
    const { bytes, records } = readCase(name);
    const whole = createModel(importModel(bytes)).predict(records);
    tryMutants(bytes, MUTATIONS["cut short"], importModel, (data) =>
      expect(createModel(data).predict(records)).toEqual(whole),
    );
  }
});

describe("sizes that a file only claims", () => {
  const ubjson = (text) => Buffer.from(`{U\x07learner${text}`, "latin1");
  const HUGE = "L\0\0\x7f\xff\xff\xff\xff\xff";
  const edited = (name, from, to) => readCase(name).bytes.toString().replace(from, to);

  test.each([
    ["a typed array", ubjson(`[$d#${HUGE}`), /cut short/],
    ["a list", ubjson(`[#${HUGE}ZZZ`), /cut short/],
    ["a string", ubjson(`S${HUGE}`), /cut short/],
    ["a negative length", ubjson("Si\xff"), /length of -1/],
    ["nested UBJSON", ubjson("[".repeat(1e6)), /nested/],
    ["nested JSON", `{"learner":${"[".repeat(1e5)}${"]".repeat(1e5)}}`, /version: missing/],
    [
      "features",
      edited("xgboost-3.4.2-no-trees", /"num_feature":"\d+"/g, '"num_feature":"4000000000"'),
      /number of features/,
    ],
    ["classes", edited("xgboost-3.4.2-no-trees", /"num_class":"\d+"/, '"num_class":"4000000000"'), /number of outputs/],
    [
      "leaves",
      edited("lightgbm-4.7.0-regression", /num_leaves=\d+/, "num_leaves=1000000000"),
      /should have 1000000000/,
    ],
    ["category sets", edited("lightgbm-4.7.0-regression", /num_cat=\d+/, "num_cat=1000000000"), /cat_boundaries/],
  ])("%s", (_, source, message) => {
    expect(() => importModel(source)).toThrow(message);
  });

  test("nested parameters", () => {
    const nested = `${"[".repeat(1e5)}${"]".repeat(1e5)}`;
    for (const text of [
      `{"eta": ${nested}}`,
      `{"eval_metric": ${nested}}`,
      `{"learner": {"learner_train_param": {}, "metrics": ${nested}}}`,
    ]) {
      expect(() => fromXGBoostParams(text)).toThrow(/nested/);
    }
  });
});

test("a tree 50,000 levels deep loads and predicts", () => {
  const splits = 50_000;
  const list = (length, entry) => Array.from({ length }, (_, index) => entry(index)).join(" ");
  const text = `tree
num_class=1
max_feature_idx=0
feature_names=x
feature_infos=[0:1]

Tree=0
num_leaves=${splits + 1}
num_cat=0
split_feature=${list(splits, () => 0)}
threshold=${list(splits, (node) => node + 1)}
decision_type=${list(splits, () => 2)}
left_child=${list(splits, (node) => -node - 1)}
right_child=${list(splits, (node) => (node + 1 < splits ? node + 1 : -splits - 1))}
leaf_value=${list(splits + 1, (leaf) => leaf)}

end of trees
`;
  expect([...createModel(importModel(text)).predict([[0], [777.5], [1e9]])]).toEqual([0, 777, splits]);
});
