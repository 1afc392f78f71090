export { csvCell } from "./csv-text.js";
export type { ArrowTable } from "./formats/arrow-table.js";
export { readOptions, type BatchOptions, type Limits, type ReadOptions } from "./options.js";
export { readBatches, readData, readTable } from "./read.js";
export { readCsv } from "./read-csv.js";
export type { Batch, FileData, Source } from "./reader.js";
