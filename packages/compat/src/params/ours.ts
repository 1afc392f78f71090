/** boostwood's options as a translator reads them. It notes which were read, so that none is dropped silently. */
import type { ColumnKey } from "@boostwood/core";
import { didYouMean, type ObjectiveSpec } from "@boostwood/model";
import { isRecord, show } from "./given.js";
import { theirMetric } from "./metrics.js";
import type { DataFacts, Library, LibraryParameters, ParameterTable } from "./parameter.js";

// This package imports no booster. A test holds these to the boosters' own tables.
export const TREE_DEFAULTS = {
  learningRate: 0.1,
  growth: "depthwise",
  maxDepth: undefined,
  maxLeaves: undefined,
  minSamplesLeaf: 1,
  minChildWeight: 1,
  minGain: 0,
  l1: 0,
  l2: 1,
  maxDeltaStep: 0,
  pathSmoothing: 0,
  monotone: undefined,
  interactions: undefined,
  maxBins: 256,
  maxBinsByColumn: undefined,
  bundleFeatures: true,
  maxOneHot: 3,
  maxSplitCategories: 64,
  categorySmoothing: 10,
  categoryL2: 0,
  minSamplesCategory: undefined,
  minSamplesCategorySplit: 1,
  sampling: "uniform",
  subsample: 1,
  subsamplePositive: undefined,
  subsampleNegative: undefined,
  subsampleEvery: 1,
  gossTop: 0.2,
  gossOther: 0.1,
  colsampleByTree: 1,
  colsampleByLevel: 1,
  colsampleByNode: 1,
  extraTrees: false,
  splitNoise: 0,
  mode: "boost",
  parallelTrees: 1,
  dropRate: 0.1,
  skipDrop: 0.5,
  maxDrop: 50,
  dropAtLeastOne: false,
  dropSelection: "weighted",
  dropScaling: "average",
  linearLeaves: false,
  linearL2: 0,
};
export const LINEAR_DEFAULTS = {
  learningRate: 1,
  l1: 0,
  l2: 0,
  featureSelector: "cyclic",
  topFeatures: 0,
  tolerance: 1e-6,
  center: true,
  imputeMissing: true,
};
const RUN_DEFAULTS = {
  booster: undefined,
  objective: undefined,
  metrics: undefined,
  rounds: undefined,
  earlyStopping: undefined,
  seed: 0,
  threads: undefined,
  intercept: undefined,
  classWeights: undefined,
  initialModel: undefined,
};
const NOT_PARAMETERS = [
  "target",
  "labels",
  "weights",
  "groups",
  "offsets",
  "categorical",
  "ignore",
  "classes",
  "validation",
  "trainingMetrics",
  "signal",
  "onRound",
  "onNote",
  "bundleFeatures",
];

export class Ours {
  readonly linear: boolean;
  readonly objective: ObjectiveSpec | undefined;
  readonly classes: number | undefined;
  private readonly options: Readonly<Record<string, unknown>>;
  private readonly defaults: Readonly<Record<string, unknown>>;
  private readonly library: Library;
  private readonly read = new Set(["booster", "objective"]);
  private readonly notes: string[] = [];

  constructor(
    private readonly table: ParameterTable,
    options: object,
    private readonly facts: DataFacts,
  ) {
    if (!isRecord(options)) throw new TypeError("The options must be an object, as for train.");
    this.options = options;
    this.library = table.library;
    const { booster = "gbtree", objective, classes } = this.options;
    const boosterName = isRecord(booster) ? booster.name : booster;
    if (boosterName !== "gbtree" && boosterName !== "gblinear") this.refuse("booster");
    this.linear = boosterName === "gblinear";
    this.defaults = { ...RUN_DEFAULTS, ...(this.linear ? LINEAR_DEFAULTS : TREE_DEFAULTS) };
    this.objective = (isRecord(objective) ? (objective.spec ?? objective) : objective && { name: objective }) as
      ObjectiveSpec | undefined;
    this.classes = facts.classes ?? (Array.isArray(classes) ? classes.length : undefined);
    if (!this.objective) this.note("objective", `not given, so ${this.library} will use squared error`);
    if (!this.changed("rounds"))
      this.note("rounds", "not given, so the settings that training would choose are a plain run's defaults here");
  }

  changed(name: string): boolean {
    return this.options[name] !== undefined && this.options[name] !== this.defaults[name];
  }

  value(name: string): unknown {
    this.read.add(name);
    return this.options[name] ?? this.defaults[name];
  }

  number(name: string, fallback?: number): number {
    const value = this.value(name) ?? fallback;
    if (typeof value === "number" && Number.isFinite(value)) return value;
    throw new RangeError(`The option "${name}" must be a number, but is ${show(value ?? null)}.`);
  }

  /** These parameters, from the options that they are. */
  copy(...parameters: string[]): Record<string, unknown> {
    return Object.fromEntries(parameters.map((name) => [name, this.value(this.table.parameters[name].option!)]));
  }

  /** The limits on a tree, whose defaults depend on how it grows. */
  shape(): { leafwise: boolean; depth: number; leaves: number } {
    const leafwise = this.value("growth") === "leafwise";
    return {
      leafwise,
      depth: this.number("maxDepth", leafwise ? 0 : 6),
      leaves: this.number("maxLeaves", leafwise ? 31 : 0),
    };
  }

  /** The settings that are in hessian units, for a library whose hessians are larger by `ratio`: the same model. */
  inHessianUnits(ratio: number): Record<"learningRate" | "l2" | "minChildWeight" | "minGain" | "maxDeltaStep", number> {
    const scaled = (name: string, factor: number): number =>
      this.linear && !(name in LINEAR_DEFAULTS) ? 0 : this.number(name) * factor;
    if (ratio !== 1)
      this.note(
        "objective",
        `${this.library}'s hessians are ${Number(ratio.toPrecision(4))} times ours, so the rate and the penalties are rescaled to give the same model`,
      );
    return {
      learningRate: scaled("learningRate", ratio),
      l2: scaled("l2", ratio),
      minChildWeight: scaled("minChildWeight", ratio),
      minGain: scaled("minGain", 1 / ratio),
      maxDeltaStep: scaled("maxDeltaStep", 1 / ratio),
    };
  }

  /** The library's factor on the objective's hessians, over ours. */
  hessianRatio(theirs: number | "friedman"): number {
    const own = (this.objective?.hessianFactor ?? 1) as number | "friedman";
    if (own === theirs) return 1;
    const { classes } = this;
    if (classes === undefined && [own, theirs].includes("friedman")) {
      this.note("hessianFactor", "K/(K − 1) is taken as 1. Give the number of classes to match it exactly");
    }
    const factor = (given: number | "friedman"): number =>
      given !== "friedman" ? given : classes ? classes / (classes - 1) : 1;
    return factor(theirs) / factor(own);
  }

  /** The number of classes, where the objective needs it. */
  classCount(): { num_class?: number } {
    if (this.objective?.name !== "softmax" && this.objective?.name !== "oneVsAll") return {};
    if (this.classes === undefined) this.note("num_class", "add it, unless you use the scikit-learn class");
    return { num_class: this.classes };
  }

  /** Each metric's name there, and its number. */
  metrics(): [string, string | undefined][] {
    const multiclass = this.objective?.name === "softmax" || this.objective?.name === "oneVsAll";
    return [this.value("metrics") ?? []].flat().flatMap((metric: unknown, index) => {
      const name = String(isRecord(metric) ? metric.name : metric);
      const theirs = theirMetric(this.library, name, multiclass);
      if (theirs) return [theirs];
      if (index === 0 && this.changed("earlyStopping")) this.refuse("metrics", `early stopping watches "${name}"`);
      this.note("metrics", `"${name}" is left out: ${this.library} has none like it`);
      return [];
    });
  }

  features(option: string): readonly string[] {
    if (this.facts.features) return this.facts.features;
    throw new Error(
      `${this.library} takes "${option}" by position: pass the features' names in order, as { features }.`,
    );
  }

  position(column: ColumnKey, option: string): number {
    const index = typeof column === "number" ? column : this.features(option).indexOf(column);
    if (index >= 0) return index;
    if (/^\d+$/.test(`${column}`)) return Number(column);
    throw new RangeError(`The option "${option}" names "${column}", which is not among the features.`);
  }

  /** A by-column option as a list with an entry for every feature. */
  byPosition(option: string, fallback: number): readonly number[] | undefined {
    const value = this.value(option) as Record<string, number> | number[] | undefined;
    if (value === undefined || Array.isArray(value)) return value;
    const list = this.features(option).map(() => fallback);
    for (const [column, entry] of Object.entries(value)) list[this.position(column, option)] = entry;
    return list;
  }

  note(name: string, text: string): void {
    this.notes.push(`${name}: ${text}.`);
  }

  refuse(name: string, reason?: string): never {
    const value = this.options[name];
    const shown = isRecord(value)
      ? isRecord(value.spec)
        ? ` = ${show(value.spec)}`
        : name === "objective"
          ? ` = ${show(value)}`
          : ""
      : ` = ${show(value)}`;
    throw new RangeError(
      `${this.library} has nothing like the option "${name}"${shown}${reason ? `: ${reason}` : ""}.`,
    );
  }

  /** Accounts for every option, and drops the parameters that have no value. */
  finish(params: Record<string, unknown>): LibraryParameters {
    const unread = Object.keys(this.options).filter((name) => this.changed(name) && !this.read.has(name));
    for (const name of unread) {
      if (NOT_PARAMETERS.includes(name)) continue;
      if (Object.hasOwn(this.defaults, name)) this.refuse(name);
      throw new TypeError(
        `Unknown option "${name}".${didYouMean(name, [...Object.keys(this.defaults), ...NOT_PARAMETERS])}`,
      );
    }
    if (unread.length > 0)
      this.notes.push(`Left out, as ${this.library} takes them with the data or not at all: ${unread.join(", ")}.`);
    return {
      params: Object.fromEntries(Object.entries(params).filter(([, value]) => value !== undefined)),
      notes: this.notes,
    };
  }
}
