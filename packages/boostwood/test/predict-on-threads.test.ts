import { createModel, matrix, predictOnThreads } from "boostwood";
import { describe, expect, test } from "vitest";
import { formsOf } from "../../model/test/forms.js";
import { randomModel, randomRows } from "../../model/test/random-models.js";

const data = { ...randomModel(1, { columns: 8, trees: 60, outputs: 3 }), transform: { type: "softmax" } };
const model = createModel(data);
const rows = randomRows(1, 13_000, 8);
const forms = formsOf(rows);
const isSame = (a, b) => Buffer.from(a.buffer).equals(Buffer.from(b.buffer));

describe.each([1, 2, 5])("on %i threads", (threads) => {
  test("every form gives the bits of predict", async () => {
    const expected = model.predict(forms.matrix);
    for (const [form, input] of Object.entries(forms))
      expect(isSame(await predictOnThreads(model, input, { threads }), expected), form).toBe(true);
  });

  test("a bad row far into the data is named, and the next call works", async () => {
    const spoilt = rows.with(12_900, ["many", ...rows[0].slice(1)]);
    await expect(predictOnThreads(model, spoilt, { threads })).rejects.toThrow('"many" in row 12900');
    expect(isSame(await predictOnThreads(model, rows, { threads }), model.predict(rows))).toBe(true);
  });
});

test("margins take rounds and each row's own offsets", async () => {
  const offsets = Float64Array.from({ length: rows.length * 3 }, (_, i) => i);
  const expected = model.predictMargin(rows, { rounds: 30 }).map((margin, i) => margin + i);
  expect(isSame(await predictOnThreads(model, rows, { threads: 2, margin: true, rounds: 30, offsets }), expected)).toBe(
    true,
  );
});

test("few rows, no rows, and rows too wide for the batch kernel", async () => {
  for (const few of [[], rows.slice(0, 3)]) expect(await predictOnThreads(model, few)).toEqual(model.predict(few));
  const shallow = createModel(randomModel(2, { columns: 1000, trees: 2 }));
  const wide = matrix(randomRows(2, 600, 1000).flat(), { columns: 1000 });
  expect(await predictOnThreads(shallow, wide, { threads: 2 })).toEqual(shallow.predict(wide));
});

test("calls at the same time keep apart", async () => {
  const parts = [rows.slice(0, 6000), rows.slice(6000), rows];
  const results = await Promise.all(parts.map((part) => predictOnThreads(model, part, { threads: 2 })));
  expect(results.map((result, i) => isSame(result, model.predict(parts[i])))).toEqual([true, true, true]);
});

test("a timer can abort it, so the event loop runs", async () => {
  const many = new Array(100).fill(forms.records).flat();
  await expect(predictOnThreads(model, many, { threads: 2, signal: AbortSignal.timeout(1) })).rejects.toThrow(
    "timeout",
  );
});

test.each([
  [{ thread: 2 }, 'Did you mean "threads"?'],
  [{ threads: 0 }, '"threads"'],
])("%j is refused", (options, message) => expect(predictOnThreads(model, rows, options)).rejects.toThrow(message));
