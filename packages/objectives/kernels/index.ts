export { aft } from "./aft";
export * from "./classification";
export { cox } from "./cox";
export * from "./losses";
export { fillConstants } from "./quads";
export { ranking } from "./ranking";
export * from "./regression";
