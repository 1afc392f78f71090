export { logistic } from "./binary.js";
export { accuracy } from "./metrics/accuracy.js";
export { auc, prAuc } from "./metrics/curves.js";
export { logLoss } from "./metrics/log-loss.js";
export { rmse } from "./metrics/regression.js";
export { oneVsAll, softmax } from "./multiclass.js";
export * from "./names.js";
export { squared } from "./regression.js";
