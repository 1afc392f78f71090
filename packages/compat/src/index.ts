export { importModel } from "./import-model.js";
export type { ImportOptions, ModelSource } from "./importing.js";
export { importLightGBM, loadLightGBM } from "./lightgbm/import.js";
export { importXGBoost, loadXGBoost } from "./xgboost/import.js";
export { exportLightGBM } from "./lightgbm/export.js";
export { exportOnnx, type OnnxExportOptions } from "./onnx/export.js";
export { exportXGBoost, type XGBoostExportOptions } from "./xgboost/export.js";
