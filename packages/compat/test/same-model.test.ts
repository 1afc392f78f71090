// make_parameter_cases.py had the libraries train on columns whose bins leave no choice.
import { train } from "boostwood";
import { expect, test } from "vitest";
import { fromLightGBMParams, fromXGBoostParams } from "../src/index.js";
import { parameterFile } from "./helpers.js";
import { distance } from "./interop.js";

const { rows, targets, runs } = JSON.parse(parameterFile("training.json"));
const TRANSLATORS = { xgboost: fromXGBoostParams, lightgbm: fromLightGBMParams };

test.each(runs.map((run) => [run.library, JSON.stringify(run.params), run]))(
  "the translation of %s's %s learns what it does",
  async (library, _, { params, target, groups, predictions }) => {
    const { options } = TRANSLATORS[library](params);
    const model = await train(rows, { ...options, labels: targets[target], groups: groups ?? undefined });
    expect(distance(model.predict(rows.slice(0, predictions.length)), predictions)).toBeLessThan(1e-5);
  },
);
