/** What kind of problem the labels pose, and their encoding for it. */
import { compareLabels, type Label } from "@boostwood/model";
import type { Objective, Targets } from "./contracts.js";
import { distinct } from "./distinct.js";
import { show, showList, type NameRow } from "./messages.js";
import type { ClassWeights } from "./train-options.js";

export type Task = Objective["task"];

/** Up to this many small whole numbers are taken for classes. */
const FEW_CLASSES = 20;
/** More are, too, if they are about equally common, as counts and measurements seldom are. */
const MANY_CLASSES = 50;

function inferFromNumbers({ labels, labelColumns, rows }: Targets): Task {
  const found = labelColumns === 1 ? distinct(labels, MANY_CLASSES) : undefined;
  if (!found || found.values.length < 2 || !found.values.every(Number.isInteger)) return "regression";
  const { length } = found.values;
  if (length === 2) return "binary";
  const span = Math.max(...found.values) - Math.min(...found.values);
  const areEven = Math.min(...found.counts) >= Math.max(5, rows / length / 2);
  const areCodes = length <= FEW_CLASSES ? span < 2 * length : span < length && areEven;
  return areCodes && rows >= 2 * length ? "multiclass" : "regression";
}

/** Text and booleans are classes, unless the text spells measurements. */
export function inferTask(targets: Targets, nameRow: NameRow): Task {
  const { classes, rows } = targets;
  if (!classes) return inferFromNumbers(targets);
  if (classes.length <= 2) return "binary";
  const words = classes.filter(isWord).length;
  // A few words among many numbers are strays, such as "n/a", and `asNumbers` names the first.
  const areNumerals = words === 0 || classes.length > FEW_CLASSES * words;
  if (areNumerals && !classes.some(hasLeadingZero)) return inferFromNumbers(asNumbers(targets, nameRow));
  if (classes.length > MANY_CLASSES && classes.length > rows / 2) {
    throw new RangeError(
      `The target has ${classes.length} different labels in ${rows} rows (${showList(classes.slice(0, 3))}, …), ` +
        `which is too many for classes. If they are classes, set the objective to "softmax".`,
    );
  }
  return "multiclass";
}

/** The labels as classes: those given, or else those that occur. */
export function asClasses(targets: Targets, nameRow: NameRow, given?: readonly Label[]): Targets {
  const { labels, classes: known } = targets;
  if (targets.labelColumns > 1) throw new RangeError(`Classes need one target, but there are ${targets.labelColumns}.`);
  const { values } = distinct(labels)!;
  const found = values.map((value): Label => (known ? known[value] : value));
  const classes = given ? [...given] : found.toSorted(compareLabels);
  const position = new Map(classes.map((label, index) => [label, index]));
  if (position.size < classes.length)
    throw new RangeError(`The option "classes" repeats a label: ${showList(classes)}.`);
  const recoded = found.map((label, code) => {
    // A file may spell as text what was a number in training, or the other way round.
    const index = position.get(label) ?? classes.findIndex((other) => String(other) === String(label));
    if (index >= 0) return index;
    const where = nameRow(labels.indexOf(values[code]));
    throw new RangeError(`The label ${show(label)} in ${where} is not one of the classes: ${showList(classes)}.`);
  });
  if (recoded.every((index, code) => index === values[code])) return { ...targets, classes };
  const codes = new Float64Array(labels.length);
  distinct(labels, Infinity, codes);
  for (let row = 0; row < codes.length; row++) codes[row] = recoded[codes[row]];
  return { ...targets, labels: codes, classes };
}

/** A code such as "007" measures nothing. */
function hasLeadingZero(label: Label): boolean {
  return typeof label === "string" && /^0\d+$/.test(label);
}

function isWord(label: Label): boolean {
  return typeof label === "string" && (label.trim() === "" || !Number.isFinite(Number(label)));
}

/** The labels as numbers. Booleans are 0 and 1, and text must spell a number. */
export function asNumbers(targets: Targets, nameRow: NameRow): Targets {
  const { classes, ...rest } = targets;
  if (!classes) return targets;
  const numbers = classes.map((label) => (isWord(label) ? NaN : Number(label)));
  const labels = targets.labels.map((code) => numbers[code]);
  const row = labels.findIndex(Number.isNaN);
  if (row < 0) return { ...rest, labels };
  throw new TypeError(`The labels must be numbers, but ${nameRow(row)} has ${show(classes[targets.labels[row]])}.`);
}

/** The usual pairs of labels. Where only one of a pair occurs, the other is still a class. */
const PAIRS: readonly (readonly Label[])[] = [
  [0, 1],
  [-1, 1],
  [false, true],
];

/** The index of the first label that is not a whole number, or -1. */
function firstFraction(labels: Float64Array): number {
  for (let index = 0; index < labels.length; index++) if (!Number.isInteger(labels[index])) return index;
  return -1;
}

/** The labels in the form that objectives for `task` expect. */
export function encodeForTask(targets: Targets, task: Task, nameRow: NameRow): Targets {
  if (task === "regression" || task === "ranking" || task === "survival") return asNumbers(targets, nameRow);
  if (!targets.classes) {
    const fractional = firstFraction(targets.labels);
    if (task === "probability" && (fractional >= 0 || targets.labelColumns > 1)) {
      const outside = targets.labels.findIndex((label) => label < 0 || label > 1);
      if (outside < 0) return targets;
      const where = nameRow(outside % targets.rows);
      throw new RangeError(`Soft labels must be from 0 to 1, but ${where} has ${targets.labels[outside]}.`);
    }
    if (fractional >= 0) {
      const where = nameRow(fractional % targets.rows);
      throw new RangeError(`The objective needs classes as labels, but ${where} has ${targets.labels[fractional]}.`);
    }
  }
  const encoded = targets.classes ? targets : asClasses(targets, nameRow);
  const classes = encoded.classes!;
  if (classes.length === 1) {
    const pair = PAIRS.find((labels) => labels.includes(classes[0]));
    if (pair) return asClasses(encoded, nameRow, pair);
    throw new RangeError(`Every row has the label ${show(classes[0])}. A classifier needs at least two classes.`);
  }
  if (task !== "multiclass" && classes.length > 2) {
    const found = `${classes.length}: ${showList(classes)}`;
    throw new RangeError(`The objective is for two classes, but the labels have ${found}. Use "softmax" for more.`);
  }
  return encoded;
}

/** The factor on each class's rows. */
export function weightByClass(targets: Targets, classWeights: ClassWeights): Float64Array {
  const { classes } = targets;
  if (!classes)
    throw new TypeError(`The option "classWeights" needs classes as labels, but these are read as numbers.`);
  if (classWeights === "balanced") {
    // The commonest class keeps its weight, and rows are counted unweighted, as with LightGBM's is_unbalance.
    const counts = new Float64Array(classes.length);
    for (const label of targets.labels) counts[label]++;
    const largest = counts.reduce((a, b) => Math.max(a, b));
    return counts.map((count) => largest / Math.max(count, 1));
  }
  if (typeof classWeights !== "object" || classWeights === null) {
    throw new TypeError(`The option "classWeights" must be "balanced" or a map, but is ${show(classWeights)}.`);
  }
  const byClass = new Float64Array(classes.length).fill(1);
  const entries = classWeights instanceof Map ? classWeights : Object.entries(classWeights);
  for (const [key, weight] of entries as Iterable<[Label, number]>) {
    const index = classes.includes(key) ? classes.indexOf(key) : classes.findIndex((label) => String(label) === key);
    if (index < 0) {
      throw new RangeError(`The option "classWeights" names ${show(key)}, but the classes are ${showList(classes)}.`);
    }
    if (!Number.isFinite(weight) || weight <= 0) {
      throw new RangeError(`The option "classWeights" must be above 0, but is ${show(weight)} for ${show(key)}.`);
    }
    byClass[index] = weight;
  }
  return byClass;
}

export function applyClassWeights(targets: Targets, byClass: Float64Array | undefined): Targets {
  if (!byClass) return targets;
  const { labels, weights } = targets;
  return { ...targets, weights: labels.map((label, row) => byClass[label] * (weights ? weights[row] : 1)) };
}
