export { binColumn, gridCells } from "./binning";
export { advance, beginTree, growTree, runStep } from "./growth";
export { tasksPerThread } from "./growth/find-splits";
export { gatherLeafRows, runRows } from "./growth/shards";
export { columnSlots, passColumns } from "./histogram";
export { addToBundle, addToJoint, addToSparseRows, claimRows, listEntries, transpose } from "./packing";
export { route } from "./route";
export { drawRows, dropoutFraction, finishDraw, measureSizes } from "./sample";
export { groupBins } from "./search/bounds";
