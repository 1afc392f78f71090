import { expect, test } from "vitest";
import { fromLightGBMParams, fromXGBoostParams } from "../src/index.js";
import { readCase } from "./interop.js";

const expected = fromLightGBMParams({ objective: "binary", eta: 0.5, extra_trees: true, metric: ["auc", "l1"] });

test.each(
  Object.entries({
    JSON: '{"objective": "binary", "eta": 0.5, "extra_trees": true, "metric": ["auc", "l1"], "seed": null}',
    "a printed dict":
      "{'objective': 'binary', 'eta': np.float64(0.5), 'extra_trees': True, 'metric': ('auc', 'l1'), 'seed': None}",
    "a typed dict":
      "# Best so far\nparams = {\n  'objective': 'binary',  # it's {binary}\n  'eta': .5,\n  'extra_trees': True,\n  'metric': ['auc', 'l1',],\n}\n",
    "a list of pairs": "[('objective', 'binary'), ('eta', 5e-1), ('extra_trees', True), ('metric', 'auc,l1')]",
    "train.conf": "# task\nobjective = binary\n\neta=0.5 # fast\n  extra_trees\t= true\nmetric = auc,l1\n",
    "train.conf from Notepad": "\uFEFFobjective = binary\r\neta = 0.5\r\nextra_trees = True\r\nmetric = auc, l1",
    "flat YAML": '---\nobjective: "binary"\neta: 0.5\nextra_trees: true\nmetric: [auc, l1]\nseed: null\n',
  }),
)("reads %s", (_, text) => {
  expect(fromLightGBMParams(text)).toEqual(expected);
});

test.each([
  ["", /empty/],
  ["{'eta': 0.5", /neither JSON nor a Python dict/],
  ["{'eta': 1/3}", /neither JSON nor a Python dict/],
  ["{'eta': 0.1.2}", /0.1.2 is neither a finite number/],
  ['{"eta": Infinity}', /Infinity is neither a finite number/],
  ["{'eta': rate}", /rate is neither/],
  ["eta = 0.5\nmax_depth 3", /Line 2 .*"max_depth 3"/],
  ["eta = 0.5 max_depth = 3", /is not a number/],
  [readCase("xgboost-3.4.2-reg-squarederror").bytes.toString(), /does not keep its training parameters/],
])("refuses the text %#", (text, message) => {
  expect(() => fromXGBoostParams(text)).toThrow(message);
});
