import { describeTree, treeToSvg, treeToText } from "@boostwood/explain";
import { expect, it } from "vitest";
import { leaf, modelFrom, numbers, shopModel, treeFrom } from "./models.js";

const model = shopModel();
const firstLine = (features, rule) =>
  treeToText(modelFrom(features, [treeFrom({ feature: 0, ...rule, left: leaf(0), right: leaf(1) })])).split("  (")[0];

it("describes a split on a cross in the user's columns and labels", () => {
  expect(describeTree(model, 1).nodes[0]).toMatchObject({
    features: ["city", "plan"],
    categories: [
      ["Rome", "paid"],
      ["Rome", null],
    ],
    missing: "right",
  });
});

it("writes a tree as text", () => {
  expect(treeToText(model).split("\n")).toEqual([
    "age ≤ 30  (gain 10, cover 100)",
    "├─ yes, missing: city = <b>Oslo</b>  (gain 4, cover 40)",
    "│  ├─ yes: -1  (cover 10)",
    "│  └─ no, missing: 1  (cover 30)",
    "└─ no: 3  (cover 60)",
    "",
  ]);
});

it("words each kind of rule truly", () => {
  expect(firstLine(numbers(1), { threshold: 2.9999998807907104 })).toBe("x0 < 3");
  expect(firstLine(numbers(1), { threshold: 3.0000000000000004 })).toBe("x0 ≤ 3");
  expect(firstLine(numbers(1), { threshold: Infinity })).toBe("x0 is present");
  expect(firstLine([{ name: "at", type: "number", unit: "time" }], { threshold: 34_200_000 })).toBe("at ≤ 09:30:00");
  const sizes = { name: "size", type: "category", labels: ["S", "M\n", "L"] };
  expect(firstLine([sizes], { threshold: 1.5 })).toBe("size in {S, M\\u000a}");
});

it("keeps labels as text in the drawing", () => {
  const svg = treeToSvg(model);
  expect(svg).toContain("city = &#60;b&#62;Oslo&#60;/b&#62;");
  expect(svg.match(/<rect x=/g)).toHaveLength(5);
  expect(svg).not.toMatch(/NaN|<b>/);
});

it("takes a tree 20,000 levels deep", () => {
  let node = leaf(1);
  for (let level = 0; level < 20_000; level++) node = { feature: 0, threshold: -level, left: leaf(0), right: node };
  const deep = modelFrom(numbers(1), [treeFrom(node)]);
  expect(JSON.parse(JSON.stringify(describeTree(deep))).nodes).toHaveLength(40_001);
  expect(treeToText(deep, 0, { maxDepth: 2 })).toMatch(/… {2}\(gain 0, cover 19999\)\n$/);
});

it("refuses a tree that is not there", () => {
  expect(() => describeTree(model, 2)).toThrow('"tree" must be a whole number from 0 to 1, not 2.');
});
