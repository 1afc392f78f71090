/** The Python package stores a list of labels for each pandas category column, in order, but not whose each list is. */
import type { Label } from "@boostwood/model";
import { within } from "../importing.js";

export interface StoredFeature {
  readonly name: string;
  /** Its entry in `feature_infos`: `[min:max]`, the codes seen in training, or `none` if it could not be split. */
  readonly info: string;
  readonly categorical: boolean;
}

type Labels = readonly Label[];
type Fits = (feature: StoredFeature, labels: Labels) => boolean;

/** Each feature's labels, by index. */
export function matchCategories(
  json: string | undefined,
  features: readonly StoredFeature[],
  categoryColumns: readonly string[] | undefined,
): Map<number, Labels> {
  const lists = parseLists(json);
  if (lists.length === 0 || categoryColumns?.length === 0) return new Map();
  const owners = categoryColumns ? namedOwners(lists, features, categoryColumns) : inferOwners(lists, features);
  return new Map(owners.map((owner, list) => [owner, lists[list]]));
}

function parseLists(json = "null"): Labels[] {
  const lists = within("pandas_categorical is damaged or cut short", () => (JSON.parse(json) as unknown) ?? []);
  const isLabel = (label: unknown): boolean =>
    typeof label === "number" ? Math.abs(label) <= Number.MAX_SAFE_INTEGER : typeof label !== "object";
  if (Array.isArray(lists) && lists.every((list) => Array.isArray(list) && list.every(isLabel)))
    return lists as Labels[];
  throw new Error("pandas_categorical must hold lists of text, booleans and numbers below 2^53");
}

function namedOwners(lists: readonly Labels[], features: readonly StoredFeature[], names: readonly string[]): number[] {
  const wanted = new Set(names.map((name) => name.replaceAll(" ", "_")));
  const owners = features.flatMap(({ name }, index) => (wanted.has(name) ? [index] : []));
  if (owners.length === lists.length && wanted.size === lists.length) return owners;
  throw new Error(
    `categoryColumns must name ${lists.length} of its features, one for each list of pandas categories, but names ${owners.length}`,
  );
}

/** An ordered category is split as a number, and is known only by its range. */
function codeRange({ info }: StoredFeature): number[] {
  const numbers = info
    .split(/[[:\]]/)
    .filter(Boolean)
    .map(Number);
  return info.startsWith("[") ? numbers : [0, numbers.reduce((a, b) => Math.max(a, b), 0)];
}

const mayOwn: Fits = (feature, labels) =>
  feature.info === "none" ||
  codeRange(feature).every((code) => Number.isInteger(code) && code >= 0 && code < labels.length);

const ownsAsUnordered: Fits = (feature, labels) => feature.categorical && mayOwn(feature, labels);

/** A wrong guess about text labels is an error when the first row arrives, so the full range is evidence enough. */
const ownsFullRange: Fits = (feature, labels) =>
  ownsAsUnordered(feature, labels) || (typeof labels[0] === "string" && feature.info === `[0:${labels.length - 1}]`);

/** Tries ever weaker evidence. The earliest and the latest assignment that fit agree only if there is no other. */
function inferOwners(lists: readonly Labels[], features: readonly StoredFeature[]): number[] {
  for (const fits of [ownsAsUnordered, ownsFullRange, mayOwn]) {
    const earliest = assignInOrder(lists, features, fits);
    if (!earliest) continue;
    const latest = assignInOrder(lists.toReversed(), features.toReversed(), fits)!
      .map((index) => features.length - 1 - index)
      .reverse();
    if (earliest.every((owner, list) => owner === latest[list])) return earliest;
    break;
  }
  throw new Error(
    `the file does not say which features its ${lists.length} lists of pandas categories belong to. ` +
      'Name the columns that had the category type in the option "categoryColumns" (of loadModel or boostwood convert), or leave it empty to give codes',
  );
}

function assignInOrder(lists: readonly Labels[], features: readonly StoredFeature[], fits: Fits): number[] | undefined {
  const owners: number[] = [];
  for (const [index, feature] of features.entries()) {
    if (owners.length < lists.length && fits(feature, lists[owners.length])) owners.push(index);
  }
  return owners.length === lists.length ? owners : undefined;
}
