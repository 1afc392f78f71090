export { gbtree } from "./booster.js";
export { treeOptions, type TreeOptions, type TreeSettings } from "./options.js";
