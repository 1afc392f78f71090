export { descend, descendOutput, measureChunk } from "./descent";
export { moveMargins, packRows, reviewStep } from "./rows";
