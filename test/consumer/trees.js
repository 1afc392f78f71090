import { writeFileSync } from "node:fs";
import { train } from "@boostwood/core";
import { gbtree } from "@boostwood/gbtree";
import { squared } from "@boostwood/objectives";
import { serializeModel } from "@boostwood/serialize";
import { labels, probe, rows, seen } from "./rows.cjs";

const model = await train(rows, { labels, booster: gbtree, objective: squared(), rounds: 60, threads: 2 });
writeFileSync(process.argv[2], serializeModel(model.data));
console.log(JSON.stringify({ ...seen, prediction: model.predictOne(probe) }));
