import fc from "fast-check";
import { expect, test } from "vitest";
import { distinct } from "../src/distinct.js";

test("finds what a Set finds, also among numbers that share a slot", () => {
  const entry = fc.oneof(fc.constantFrom(0, -0, 0.5, 1, 256, 257, -255, 2 ** 32, 1e300), fc.integer());
  const property = fc.property(fc.array(entry, { maxLength: 60 }), (entries) => {
    const values = [...new Set(entries)];
    const codes = new Int32Array(entries.length);
    expect(distinct(entries, values.length, codes)).toEqual({
      values,
      counts: values.map((value) => entries.filter((other) => other === value).length),
    });
    expect([...codes]).toEqual(entries.map((value) => values.indexOf(value)));
    if (values.length > 0) expect(distinct(entries, values.length - 1)).toBeUndefined();
  });
  fc.assert(property, { seed: 1 });
});
