/** What kind of problem the labels pose, and their encoding for it. */
import { compareLabels, type Label } from "@boostwood/model";
import type { Objective, Targets } from "./contracts.js";
import { show, showList, type NameRow } from "./messages.js";
import type { ClassWeights } from "./train-options.js";

export type Task = Objective["task"];

/** Up to this many small whole numbers are taken for classes. */
const FEW_CLASSES = 20;
/** More are, too, if they are about equally common, as counts and measurements seldom are. */
const MANY_CLASSES = 50;

/** How often each label occurs, or nothing if one is a fraction or there are more than `limit`. */
function countWholeNumbers(labels: Float64Array, limit: number): Map<number, number> | undefined {
  const counts = new Map<number, number>();
  for (let row = 0; row < labels.length; row++) {
    if (!Number.isInteger(labels[row])) return undefined;
    counts.set(labels[row], (counts.get(labels[row]) ?? 0) + 1);
    if (counts.size > limit) return undefined;
  }
  return counts;
}

function inferFromNumbers({ labels, labelColumns, rows }: Targets): Task {
  const counts = labelColumns === 1 ? countWholeNumbers(labels, MANY_CLASSES) : undefined;
  if (!counts || counts.size < 2) return "regression";
  if (counts.size === 2) return "binary";
  const span = Math.max(...counts.keys()) - Math.min(...counts.keys());
  const areEven = Math.min(...counts.values()) >= Math.max(5, rows / counts.size / 2);
  const areCodes = counts.size <= FEW_CLASSES ? span < 2 * counts.size : span < counts.size && areEven;
  return areCodes && rows >= 2 * counts.size ? "multiclass" : "regression";
}

/** Text and booleans are classes, unless the text spells measurements. */
export function inferTask(targets: Targets, nameRow: NameRow): Task {
  const { classes, rows } = targets;
  if (!classes) return inferFromNumbers(targets);
  if (classes.length <= 2) return "binary";
  const words = classes.filter(isWord).length;
  // A few words among many numbers are strays, such as "n/a", and `asNumbers` names the first.
  if (words === 0 || classes.length > FEW_CLASSES * words) return inferFromNumbers(asNumbers(targets, nameRow));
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
  const labelOf = (value: number): Label => (known ? known[value] : value + 0);

  // Codes go by first appearance at first. Runs of one label skip the look-up.
  const codeOf = new Map<number, number>();
  const codes = new Float64Array(labels.length);
  for (let row = 0, last = NaN, code = 0; row < labels.length; row++) {
    if (labels[row] !== last) {
      last = labels[row];
      code = codeOf.get(last) ?? codeOf.size;
      if (code === codeOf.size) codeOf.set(last, code);
    }
    codes[row] = code;
  }
  const found = Array.from(codeOf.keys(), labelOf);
  const classes = given ? [...given] : found.toSorted(compareLabels);
  const position = new Map(classes.map((label, index) => [label, index]));
  if (position.size < classes.length)
    throw new RangeError(`The option "classes" repeats a label: ${showList(classes)}.`);
  const recoded = found.map((label, code) => {
    // A file may spell as text what was a number in training, or the other way round.
    const index = position.get(label) ?? classes.findIndex((other) => String(other) === String(label));
    if (index >= 0) return index;
    const where = nameRow(codes.indexOf(code));
    throw new RangeError(`The label ${show(label)} in ${where} is not one of the classes: ${showList(classes)}.`);
  });
  for (let row = 0; row < codes.length; row++) codes[row] = recoded[codes[row]];
  return { ...targets, labels: codes, classes };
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

/** The labels in the form that objectives for `task` expect. */
export function encodeForTask(targets: Targets, task: Task, nameRow: NameRow): Targets {
  if (task === "regression" || task === "ranking" || task === "survival") return asNumbers(targets, nameRow);
  if (!targets.classes) {
    const fractional = targets.labels.findIndex((label) => !Number.isInteger(label));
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
