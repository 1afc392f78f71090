export { readBatches, readData, readTable, type NodeSource } from "./node/read.js";
export { writeFileAtomically } from "./node/write.js";
