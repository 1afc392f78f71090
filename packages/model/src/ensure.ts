/** The small tests that model validation is made of. */

export function ensure(condition: unknown, problem: string): asserts condition {
  if (!condition) throw new Error(`The model is not valid: ${problem}.`);
}

export function isIndex(value: number, length: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < length;
}

export function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList<T>(list: readonly T[] | undefined, test: (item: T) => boolean): boolean {
  return Array.isArray(list) && list.every(test);
}

export function isOptional(value: unknown, ...allowed: unknown[]): boolean {
  return value === undefined || allowed.includes(value);
}

export function isArrayOf(array: unknown, type: new () => ArrayLike<number>, length?: number): boolean {
  return array instanceof type && (length === undefined || array.length === length);
}

export function isFinites(array: Float64Array, length?: number): boolean {
  return isArrayOf(array, Float64Array, length) && array.every(Number.isFinite);
}

/** Whole numbers from 0 on, each at least `step` above the last. */
export function isRising(values: ArrayLike<number>, step: number): boolean {
  for (let i = 0, least = 0; i < values.length; least = values[i++] + step) {
    if (!Number.isInteger(values[i]) || values[i] < least) return false;
  }
  return true;
}
