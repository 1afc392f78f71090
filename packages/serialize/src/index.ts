export { deserializeModel, isNativeModel, serializeModel, type ModelFormat, type ModelSource } from "./serialize.js";
