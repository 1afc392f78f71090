import { readFileSync } from "node:fs";
import { createModel } from "@boostwood/model";
import { deserializeModel } from "@boostwood/serialize";
import { probe } from "./rows.cjs";

console.log(String(createModel(deserializeModel(readFileSync(process.argv[2]))).predictOne(probe)));
