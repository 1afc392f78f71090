import { saveModel, train } from "boostwood";
import { readTable } from "boostwood/node";
import { expect, test } from "vitest";

const records = Array.from({ length: 200 }, (_, n) => ({
  town: n % 11 === 0 ? null : "dacbe"[(n * n) % 5],
  brand: `b${(n * 7) % 9}`,
  area: n % 13 === 0 ? null : ((n * 37) % 101) / 7,
  open: n % 3 === 0,
  since: new Date(Date.UTC(2020, 0, 1 + ((n * 5) % 83))),
  sales: ((n * n) % 5) + ((n * 7) % 9) + ((n * 37) % 101) / 20 + Number(n % 3 === 0) + ((n * 5) % 83) / 16,
}));

const modelBytes = async (data) => saveModel(await train(data, { target: "sales", rounds: 20 }));

test.each(["csv", "parquet", "feather"])("%s from pandas trains the model that records do", async (format) => {
  const table = await readTable(new URL(`fixtures/shops.${format}`, import.meta.url));
  expect(await modelBytes(table)).toEqual(await modelBytes(records));
});
