export { gblinear } from "./booster.js";
export { coefficients, type Coefficient, type Coefficients } from "./coefficients.js";
export { linearOptions, type LinearOptions, type LinearSettings } from "./options.js";
