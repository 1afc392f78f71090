export type * from "./contracts.js";
export type * from "./option.js";
