/** A split's `decision_type`: two flags, and above them what counts as missing. */

export const CATEGORICAL = 1;
export const DEFAULT_LEFT = 2;
export const MISSING_MASK = 12;
/** NaN is read as 0 and compared. */
/** NaN and 0 take the default side. */
export const MISSING_ZERO = 4;
/** NaN takes the default side. */
export const MISSING_NAN = 8;

/** LightGBM reads any magnitude up to this, 1e-35 as a float32, as 0. */
export const ZERO_BAND = 1.0000000180025095e-35;
