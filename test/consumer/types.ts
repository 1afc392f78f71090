import { type Model, train } from "boostwood";
import { readTable } from "boostwood/node";

const table = await readTable("rows.csv");
const model: Model = await train(table, { target: "level", maxDepth: 3 });
export const predictions: Float64Array = model.predict(table);

// Were a type lost on the way and turned into `any`, these would pass.
// @ts-expect-error -- a depth is a number.
await train(table, { target: "level", maxDepth: "3" });
// @ts-expect-error -- a model has no such method.
model.guess(table);
// @ts-expect-error -- nor a table such a field.
console.log(table.length);
