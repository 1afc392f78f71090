import { train } from "boostwood";
import { readModel, writeModel } from "boostwood/node";
import { labels, probe, rows, seen } from "./rows.cjs";

await writeModel("model.bwm", await train(rows, { labels, rounds: 60, threads: 2 }));
const model = await readModel("model.bwm");
console.log(JSON.stringify({ ...seen, error: Math.abs(model.predictOne(probe) - 0.5) }));
