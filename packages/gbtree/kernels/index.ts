export { binColumn, gridCells } from "./binning";
export { advance, beginTree, growTree, runStep } from "./growth";
export { tasksPerThread } from "./growth/accumulate";
export { runRows } from "./growth/quantize";
export { columnSlots, passColumns } from "./histogram";
export { addToBundle, addToJoint, addToSparseRows, claimRows, listEntries, transpose } from "./packing";
export { route } from "./route";
export { addSizes, drawRows, dropoutFraction } from "./sample";
export { groupBins } from "./search/bounds";
