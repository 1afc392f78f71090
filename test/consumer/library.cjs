/* eslint-disable @typescript-eslint/no-require-imports -- `require` is what this program tests. */
const { train } = require("boostwood");
const { readModel, writeModel } = require("boostwood/node");
const { labels, probe, rows, seen } = require("./rows.cjs");

train(rows, { labels, rounds: 60, threads: 2 })
  .then((model) => writeModel("model.bwm", model))
  .then(() => readModel("model.bwm"))
  .then((model) => console.log(JSON.stringify({ ...seen, error: Math.abs(model.predictOne(probe) - 0.5) })));
