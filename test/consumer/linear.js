import { train } from "@boostwood/core";
import { gblinear } from "@boostwood/gblinear";
import { squared } from "@boostwood/objectives";
import { labels, probe, rows } from "./rows.cjs";

const model = await train(rows, { labels, booster: gblinear, objective: squared(), threads: 2 });
console.log(String(model.predictOne(probe)));
