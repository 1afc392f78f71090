import { expect, test } from "vitest";
import { redisExecutor } from "../src/index.js";
import { decode, encode } from "../src/protocol.js";

test("typed arrays, views, NaN and labels survive the trip", () => {
  const value = {
    view: Float64Array.of(1, NaN, -0, Infinity).subarray(1),
    floats: Float32Array.of(0.1),
    empty: new Int32Array(),
    scores: [NaN, 0.1, 2 ** 53, -Infinity],
    labels: ["__proto__", "", 1, "1", true, "🌳"],
  };
  expect(decode(encode(value))).toEqual(value);
});

test.each([
  "localhost:6379",
  "http://:hush@localhost",
  "redis://:hush/more@localhost",
  "redis://ada:123#hush@localhost",
  "redis://ada:123/hush@localhost",
  "redis://:hush%@localhost",
  "redis://:hush@localhost/zero",
])("the URL %s is refused without being repeated", (url) => {
  expect(() => redisExecutor(url)).toThrow(/^The Redis URL must be (?!.*hush)/);
});

test("options are checked by name", () => {
  const url = "redis://127.0.0.1";
  expect(() => redisExecutor(url, { patients: 3 })).toThrow(/"patients".*"patience"/);
  expect(() => redisExecutor(url, { patience: 0 })).toThrow(/"patience"/);
  expect(() => redisExecutor(url, { queue: "a:b" })).toThrow(/"queue"/);
});
