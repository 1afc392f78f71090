export { descend, descendOutput, measureChunk } from "./descent";
export { follow } from "./follow";
export { moveMargins, packRows, reviewStep } from "./rows";
