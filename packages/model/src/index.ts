export type * from "./data.js";
export * from "./model-data.js";
export type * from "./schema.js";
