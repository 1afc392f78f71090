import { checkOptionNames, type Model, type ModelData } from "@boostwood/model";

export function dataOf(model: Model): ModelData {
  if (model?.data?.schema === undefined)
    throw new TypeError("The first argument must be a model from train or loadModel.");
  return model.data;
}

export function checkWhole(name: string, value: number, least: number, most = Infinity): void {
  if ((Number.isInteger(value) || value === Infinity) && value >= least && value <= most) return;
  const range = most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;
  throw new RangeError(`The option "${name}" must be a whole number ${range}, not ${String(value)}.`);
}

/** Fills in the defaults, and refuses an option that has none. */
export function withDefaults<Options extends object>(options: Partial<Options>, defaults: Options): Options {
  checkOptionNames(options, Object.keys(defaults));
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...defaults, ...Object.fromEntries(given) };
}
