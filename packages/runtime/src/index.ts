export type { Task } from "./control.js";
export { MAX_HEAP_BYTES, type ArrayType, type Block, type NumberArray } from "./heap.js";
export { availableThreads } from "./platform.js";
export { withWorkspace, type WorkspaceRequest } from "./pool.js";
export type { FieldValues, Layout, Struct } from "./struct.js";
export { Workspace, type KernelModule } from "./workspace.js";
