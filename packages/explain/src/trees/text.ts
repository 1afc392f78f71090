import type { Model } from "@boostwood/model";
import { formatValue } from "../names.js";
import type { SplitNode } from "./describe.js";
import { outline, type OutlineOptions } from "./outline.js";

/** One of the model's trees, a line for each node. */
export function treeToText(model: Model, tree = 0, options: OutlineOptions = {}): string {
  const indents = [""];
  const lines = outline(model, tree, options).map(({ node, text, parent, answer }) => {
    const gain = node.type === "split" ? `gain ${formatValue(node.gain)}, ` : "";
    const line = `${text}  (${gain}cover ${formatValue(node.cover)})`;
    if (!parent) return line;
    const isLast = (parent.node as SplitNode).right === node.id;
    indents[node.depth] = indents[node.depth - 1] + (isLast ? "   " : "│  ");
    return `${indents[node.depth - 1]}${isLast ? "└" : "├"}─ ${answer}: ${line}`;
  });
  return `${lines.join("\n")}\n`;
}
