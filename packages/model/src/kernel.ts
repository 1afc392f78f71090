/** The prediction kernels on the calling thread. */
import { unsharedBytes, type Kernels } from "./generated/kernels.js";
import { kernelLoader, type LoadedKernels } from "./kernel-loader.js";

export type KernelInstance = LoadedKernels<Kernels>;

const loader = /* @__PURE__ */ kernelLoader<Kernels>(unsharedBytes);

export const canRunKernel = (): boolean => loader.canRun();
export const instantiate = (bytes: number): KernelInstance => loader.instantiate(bytes);
