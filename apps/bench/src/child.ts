/** The process that `inNode` starts. */
import { readValue, writeValue } from "./exchange.js";

const [module, jobPath, answerPath] = process.argv.slice(2);
const { default: answer } = (await import(module)) as { default: (job: unknown) => unknown };
writeValue(answerPath, await answer(readValue(jobPath)));
