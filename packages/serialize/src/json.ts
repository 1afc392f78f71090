/** The readable form: a line for each feature and for each array of a tree. */
import type { LinearLeaf, LinearTerms, ModelData, Tree } from "@boostwood/model";
import {
  arrayOf,
  checkVersion,
  damaged,
  fieldsOf,
  FORMAT_VERSION,
  headOf,
  listOf,
  parse,
  readHead,
  stringify,
} from "./document.js";
import { OPTIONAL_TERMS, type Fields } from "./document.js";
import { byRisingNode, listSets, setAt, type SetList } from "./set-list.js";

export const FORMAT_NAME = "boostwood";

/** How many levels below each top-level field get a line for each entry. */
const SPREAD_LEVELS: Readonly<Record<string, number>> = {
  schema: 2,
  linear: 1,
  training: 2,
  categorySets: 1,
  trees: 2,
};

function block(open: string, lines: readonly string[], close: string, indent: string): string {
  return lines.length === 0 ? open + close : `${open}\n${indent}  ${lines.join(`,\n${indent}  `)}\n${indent}${close}`;
}

function layOut(value: unknown, levels: number, indent: string): string {
  if (levels === 0 || typeof value !== "object" || value === null) return stringify(value);
  const inner = (item: unknown): string => layOut(item, levels - 1, `${indent}  `);
  if (Array.isArray(value)) return block("[", value.map(inner), "]", indent);
  const fields = Object.entries(value).filter(([, item]) => item !== undefined);
  return block(
    "{",
    fields.map(([key, item]) => `${stringify(key)}: ${inner(item)}`),
    "}",
    indent,
  );
}

function writeTree(tree: Tree, sets: SetList["uses"][number]): Fields {
  const { output, width, feature, threshold, missingLeft, left, right, value, cover, gain } = tree;
  const categories = sets.length > 0 ? sets : undefined;
  const linear = tree.linear?.size ? byRisingNode(tree.linear).map(([node, leaf]) => ({ node, ...leaf })) : undefined;
  return { output, width, feature, threshold, missingLeft, left, right, categories, value, linear, cover, gain };
}

export function writeJson(data: ModelData): string {
  const { sets, uses } = listSets(data.trees);
  const trees = data.trees.map((tree, index) => writeTree(tree, uses[index]));
  const document = { format: FORMAT_NAME, version: FORMAT_VERSION, ...headOf(data), categorySets: sets, trees };
  const lines = Object.entries(document).map(
    ([key, value]) => `"${key}": ${layOut(value, SPREAD_LEVELS[key] ?? 0, "  ")}`,
  );
  return `${block("{", lines, "}", "")}\n`;
}

function byNode<T>(list: unknown, name: string, read: (entry: Fields) => T): Map<number, T> {
  return new Map(listOf(list, name).map((entry) => [entry.node as number, read(entry)]));
}

function readLinearLeaf({ constant, features, coefficients }: Fields): LinearLeaf {
  return {
    constant: constant as number,
    features: arrayOf(Int32Array, features, "features"),
    coefficients: arrayOf(Float64Array, coefficients, "coefficients"),
  };
}

function readTree(tree: Fields, index: number, sets: readonly Int32Array[]): Tree {
  const path = `trees[${index}]`;
  const floats = (key: string): Float64Array => arrayOf(Float64Array, tree[key], `${path}.${key}`);
  const integers = (key: string): Int32Array => arrayOf(Int32Array, tree[key], `${path}.${key}`);
  const readCodes = ({ set }: Fields): Int32Array => setAt(sets, set);
  return {
    output: tree.output as number,
    width: tree.width as number,
    feature: integers("feature"),
    threshold: floats("threshold"),
    missingLeft: arrayOf(Uint8Array, tree.missingLeft, `${path}.missingLeft`),
    left: integers("left"),
    right: integers("right"),
    value: floats("value"),
    cover: floats("cover"),
    gain: floats("gain"),
    ...(tree.categories !== undefined && { categories: byNode(tree.categories, `${path}.categories`, readCodes) }),
    ...(tree.linear !== undefined && { linear: byNode(tree.linear, `${path}.linear`, readLinearLeaf) }),
  };
}

function readLinear(terms: Fields): LinearTerms {
  const floats = (key: string): Float64Array => arrayOf(Float64Array, terms[key], `linear.${key}`);
  const optional = OPTIONAL_TERMS.filter((key) => terms[key] !== undefined).map((key) => [key, floats(key)] as const);
  return {
    starts: arrayOf(Int32Array, terms.starts, "linear.starts"),
    weights: floats("weights"),
    ...Object.fromEntries(optional),
  };
}

export function readJson(text: string): ModelData {
  const document = parse(text);
  checkVersion(document.version);
  const linear = document.linear === undefined ? undefined : readLinear(fieldsOf(document.linear, '"linear"'));
  if (!Array.isArray(document.categorySets)) throw damaged('"categorySets" is not a list');
  const sets = document.categorySets.map((codes, set) => arrayOf(Int32Array, codes, `categorySets[${set}]`));
  const trees = listOf(document.trees, "trees").map((tree, index) => readTree(tree, index, sets));
  return { ...readHead(document, linear), trees };
}
