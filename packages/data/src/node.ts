export { readBatches, readData, readFileBytes, readTable, type NodeSource } from "./node/read.js";
export { writeFileAtomically } from "./node/write.js";
