export { descend, descendOutput, measureChunk } from "./descent";
export { moveMargins, reviewStep } from "./rows";
