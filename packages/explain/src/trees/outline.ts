/** A tree in words, which both the text and the drawing lay out. */
import type { Model } from "@boostwood/model";
import { checkWhole, withDefaults } from "../check.js";
import { formatValue, shorten } from "../names.js";
import { describeTree, type LeafNode, type SplitNode, type TreeNode } from "./describe.js";

export interface OutlineOptions {
  /** Splits below this depth are left out. Default: 32. */
  readonly maxDepth?: number;
}

export interface OutlineEntry {
  readonly node: TreeNode;
  readonly text: string;
  /** Absent for the root. */
  readonly parent?: OutlineEntry;
  /** The answer to the parent's question that leads here. */
  readonly answer: string;
  /** A leaf, or a split whose children are left out. */
  readonly isEnd: boolean;
}

const LISTED_CATEGORIES = 8;

function question({ features, threshold = null, categories, missing }: SplitNode): string {
  const name = features.join(" × ");
  if (categories) {
    const listed = categories.slice(0, LISTED_CATEGORIES).map((values) => values.map(formatValue).join(" × "));
    if (categories.length > listed.length) listed.push(`${categories.length - listed.length} more`);
    return categories.length === 1 ? `${name} = ${listed[0]}` : `${name} in {${listed.join(", ")}}`;
  }
  if (missing === "right" && (threshold === Infinity || threshold === Number.MAX_VALUE)) return `${name} is present`;
  // The sign stays true for the number shown: XGBoost's "< 3" is stored as "≤ 2.99999988".
  const sign = typeof threshold === "number" && shorten(threshold) > threshold ? "<" : "≤";
  return `${name} ${sign} ${formatValue(threshold)}`;
}

function outcome({ values, linear }: LeafNode): string {
  if (!linear) return values.map(formatValue).join(", ");
  const terms = linear.terms.map(({ feature, coefficient }) => {
    return ` ${coefficient < 0 ? "-" : "+"} ${formatValue(Math.abs(coefficient))} × ${feature}`;
  });
  return formatValue(linear.constant) + terms.join("");
}

/** Control characters would break a line of text, and are not allowed in XML. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function outline(model: Model, tree: number, options: OutlineOptions): OutlineEntry[] {
  const { maxDepth } = withDefaults<Required<OutlineOptions>>(options, { maxDepth: 32 });
  checkWhole("maxDepth", maxDepth, 0);
  const ancestors: OutlineEntry[] = [];
  return describeTree(model, tree)
    .nodes.filter((node) => node.depth <= maxDepth)
    .map((node) => {
      const parent = ancestors[node.depth - 1] as (OutlineEntry & { node: SplitNode }) | undefined;
      const side = parent?.node.left === node.id ? "left" : "right";
      const answer = (side === "left" ? "yes" : "no") + (parent?.node.missing === side ? ", missing" : "");
      const isCut = node.type === "split" && node.depth === maxDepth;
      const text = printable(node.type === "leaf" ? outcome(node) : question(node) + (isCut ? " …" : ""));
      return (ancestors[node.depth] = { node, text, parent, answer, isEnd: isCut || node.type === "leaf" });
    });
}
