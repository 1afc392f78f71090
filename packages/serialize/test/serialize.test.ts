import { createModel } from "@boostwood/model";
import { deserializeModel, isNativeModel, serializeModel } from "@boostwood/serialize";
import crc32 from "crc-32";
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { randomModel, seeded } from "../../model/test/random-models.js";
import { SAMPLE_MODELS, SAMPLE_ROWS } from "./sample-models.js";

const FIXTURES = new URL("fixtures/", import.meta.url);
const { trees: sample } = SAMPLE_MODELS;
const bytes = serializeModel(sample);
const text = serializeModel(sample, { format: "json" });

describe.each(["binary", "json"])("the %s form", (format) => {
  test.each([
    ...Object.entries(SAMPLE_MODELS),
    ["no trees", randomModel(1, { trees: 0 })],
    ["more nodes than 16 bits count", randomModel(2, { trees: 1, leaves: 17_000, lopsided: 1, columns: 5 })],
  ])("keeps everything of a model: %s", (_, data) => {
    const saved = serializeModel(data, { format });
    const loaded = deserializeModel(saved);
    expect(loaded).toEqual(data);
    expect(Buffer.from(serializeModel(loaded, { format })).equals(Buffer.from(saved))).toBe(true);
  });

  test("stores a category set once, and loads it as one array", () => {
    const data = randomModel(3, { columns: 8, trees: 30 });
    const codes = Int32Array.from({ length: 5000 }, (_, i) => 7 * i);
    for (const tree of data.trees)
      for (const node of tree.categories?.keys() ?? []) tree.categories.set(node, node % 2 ? codes : codes.slice());
    const saved = serializeModel(data, { format });
    const sets = deserializeModel(saved).trees.flatMap((tree) => [...(tree.categories?.values() ?? [])]);
    expect(sets.length).toBeGreaterThan(100);
    expect(new Set(sets)).toEqual(new Set([codes]));
  });

  test("does not depend on the order of a model's fields", () => {
    const reversed = (fields) => Object.fromEntries(Object.entries(fields).reverse());
    const { linear: data } = SAMPLE_MODELS;
    expect(serializeModel(reversed({ ...data, linear: reversed(data.linear) }), { format })).toEqual(
      serializeModel(data, { format }),
    );
  });

  test("refuses to save a model that would not load", () => {
    expect(() => serializeModel({ ...sample, roundEnds: [1] }, { format })).toThrow("rounds do not add up");
  });
});

test.each(readdirSync(FIXTURES).filter((name) => /^v\d+-/.test(name)))(
  "the committed file %s still predicts the same",
  (name) => {
    const { rows, margins } = JSON.parse(readFileSync(new URL("expected.json", FIXTURES), "utf8"));
    const model = createModel(deserializeModel(readFileSync(new URL(name, FIXTURES))));
    expect([...model.predictMargin(rows)]).toEqual(margins[name.split(".")[0]]);
  },
);

test.each(Object.entries(SAMPLE_MODELS))("the committed files of version 1 hold all of the %s model", (name, data) => {
  for (const ending of ["bwm", "json"])
    expect(deserializeModel(readFileSync(new URL(`v1-${name}.${ending}`, FIXTURES)))).toEqual(data);
});

test("a file loads however it was handed over, and is not kept", () => {
  const shifted = Buffer.concat([Buffer.of(1), bytes]).subarray(1);
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const sorted = JSON.stringify(
    Object.fromEntries(Object.entries(JSON.parse(text)).sort(([a], [b]) => (a < b ? -1 : 1))),
  );
  for (const source of [shifted, bytes.slice().buffer, windows, Buffer.from(windows), sorted]) {
    expect(isNativeModel(source)).toBe(true);
    expect(deserializeModel(source)).toEqual(sample);
  }
  const copy = bytes.slice();
  const loaded = deserializeModel(copy);
  copy.fill(0);
  expect(loaded).toEqual(sample);
});

test.each([
  ["an empty file", new Uint8Array(0), "not a boostwood model"],
  ["another program's JSON", '{"learner": {}}', "not a boostwood model"],
  ["a path", "model.bwm", "not a boostwood model"],
  ["nothing", undefined, "must be given as a Uint8Array"],
  ["bytes read as text", Buffer.from(bytes).toString(), "Read it as bytes"],
  ["cut bytes", bytes.subarray(0, 100), `cut short, with 100 bytes instead of ${bytes.length}`],
  ["a flipped bit", bytes.map((byte, i) => (i === 900 ? byte ^ 1 : byte)), "checksum does not match"],
  ["newer bytes", bytes.with(4, 2), "format version 2, but this release reads up to 1"],
  ["newer JSON", text.replace('"version": 1', '"version": 2'), "format version 2"],
  ["cut JSON", text.slice(0, -10), "cut short or malformed"],
  ["null for a number", text.replace(/"threshold": \[[^,]*/, '"threshold": [null'), 'entry 0 of "trees[0].threshold"'],
  ["a wrapping index", text.replace(/"left": \[\d/, '"left": [4294967297'), 'entry 0 of "trees[0].left"'],
  ["a cycle", text.replace(/"left": \[\d/, '"left": [0'), "child out of range"],
  [
    "deep nesting",
    `{"format": "boostwood", "x": ${"[".repeat(50_000)}${"]".repeat(50_000)}}`,
    "The model file is damaged",
  ],
])("%s is refused", (_, source, message) => {
  expect(() => deserializeModel(source)).toThrow(message);
});

describe.each(Object.entries(SAMPLE_MODELS))(
  "a mutated %s file gives a clear error or a model that works",
  (_, data) => {
    function tryToLoad(source) {
      let loaded;
      try {
        loaded = deserializeModel(source);
      } catch (error) {
        expect(error.message).toMatch(/^(The model (file|is not valid)|This is not a boostwood)/);
        return "refused";
      }
      const rows = SAMPLE_ROWS.map((row) =>
        loaded.schema.features.map(({ type }) => (type === "number" ? row[0] : null)),
      );
      const model = createModel(loaded);
      expect(model.predictMargin(rows).subarray(0, model.outputs)).toEqual(model.predictMargin(rows.slice(0, 1)));
      return "loaded";
    }

    test("bytes, with the length and checksum put right", () => {
      const random = seeded(1);
      const original = serializeModel(data);
      const outcomes = Array.from({ length: 1500 }, () => {
        const mutant = original.slice(0, random.below(8) ? undefined : 24 + random.below(original.length - 24));
        const view = new DataView(mutant.buffer);
        const place = 16 + random.below(mutant.length - 20);
        if (random.below(2)) mutant[place] ^= 1 << random.below(8);
        else view.setInt32(place & ~3, random.pick([0, 1, -1, 2 ** 31 - 1, 2 ** 28]), true);
        view.setUint32(8, mutant.length, true);
        view.setInt32(12, crc32.buf(mutant.subarray(16)), true);
        return tryToLoad(mutant);
      });
      expect(new Set(outcomes)).toEqual(new Set(["refused", "loaded"]));
    });

    test("JSON, with any value replaced", () => {
      const random = seeded(2);
      const original = serializeModel(data, { format: "json" });
      const outcomes = Array.from({ length: 1500 }, () => {
        const document = JSON.parse(original);
        let [parent, key] = [document, random.pick(Object.keys(document))];
        while (typeof parent[key] === "object" && Object.keys(parent[key] ?? {}).length > 0 && random.below(5)) {
          [parent, key] = [parent[key], random.pick(Object.keys(parent[key]))];
        }
        parent[key] = random.pick([
          undefined,
          null,
          -1,
          0,
          0.5,
          3,
          2 ** 31,
          1e300,
          "1",
          true,
          [],
          [[]],
          {},
          { toString: 1 },
          { $number: "NaN" },
        ]);
        return tryToLoad(JSON.stringify(document));
      });
      expect(new Set(outcomes)).toEqual(new Set(["refused", "loaded"]));
    });
  },
);
