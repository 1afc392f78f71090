import type { Model } from "@boostwood/model";
import { outline, type OutlineEntry, type OutlineOptions } from "./outline.js";

const FONT_SIZE = 12;
/** In a monospace font, so that a label's width is known without a browser. */
const CHARACTER_WIDTH = 0.61 * FONT_SIZE;
const MAX_CHARACTERS = 44;
const BOX_HEIGHT = 24;
const LINE_HEIGHT = 34;
const PADDING = 9;
const EDGE_LENGTH = 120;
const THICKEST_EDGE = 9;
const FILLS = { split: "#f3f2ee", raises: "#fbe3d6", lowers: "#dcebf7" };

interface Box {
  readonly label: string;
  readonly width: number;
  x: number;
  y: number;
}

function escapeXml(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The root is on the left, each depth has a column, and each end has a line. */
function layOut(entries: readonly OutlineEntry[]): { boxes: Map<OutlineEntry, Box>; width: number; height: number } {
  const boxes = new Map<OutlineEntry, Box>();
  const columnWidths: number[] = [];
  let lines = 0;
  for (const entry of entries) {
    const characters = [...entry.text];
    const label =
      characters.length > MAX_CHARACTERS ? `${characters.slice(0, MAX_CHARACTERS - 1).join("")}…` : entry.text;
    const width = Math.ceil(Math.min(characters.length, MAX_CHARACTERS) * CHARACTER_WIDTH) + 2 * PADDING;
    columnWidths[entry.node.depth] = Math.max(columnWidths[entry.node.depth] ?? 0, width);
    boxes.set(entry, { label, width, x: 0, y: entry.isEnd ? PADDING + (lines++ + 0.5) * LINE_HEIGHT : 0 });
  }
  const starts = [PADDING];
  for (const width of columnWidths) starts.push(starts.at(-1)! + width + EDGE_LENGTH);
  for (const entry of entries.toReversed()) {
    const box = boxes.get(entry)!;
    box.x = starts[entry.node.depth];
    if (entry.parent) boxes.get(entry.parent)!.y += box.y / 2;
  }
  return { boxes, width: starts.at(-1)! - EDGE_LENGTH + PADDING, height: lines * LINE_HEIGHT + 2 * PADDING };
}

function drawEdge(from: Box, to: Box, answer: string, share: number): string {
  const start = from.x + from.width;
  const bend = start + EDGE_LENGTH / 4;
  const thickness = (1 + (THICKEST_EDGE - 1) * share).toFixed(1);
  return (
    `<path d="M${start} ${from.y}C${bend} ${from.y} ${start} ${to.y} ${bend} ${to.y}H${to.x}" fill="none" stroke="#cfccc4" stroke-width="${thickness}"/>` +
    `<text x="${to.x - 4}" y="${to.y - 7}" text-anchor="end" font-size="10" fill="#66635c">${answer}</text>`
  );
}

function drawNode({ node, text }: OutlineEntry, { label, width, x, y }: Box): string {
  const isSigned = node.type === "leaf" && node.values.length === 1;
  const fill = !isSigned ? FILLS.split : node.values[0] > 0 ? FILLS.raises : FILLS.lowers;
  return (
    `<g><title>${escapeXml(text)}</title>` +
    `<rect x="${x}" y="${y - BOX_HEIGHT / 2}" width="${width}" height="${BOX_HEIGHT}" rx="5" fill="${fill}"/>` +
    `<text x="${x + PADDING}" y="${y + FONT_SIZE / 3}" fill="#22211e">${escapeXml(label)}</text></g>`
  );
}

/** One of the model's trees as an SVG image. An edge is as thick as its share of the training data. */
export function treeToSvg(model: Model, tree = 0, options: OutlineOptions = {}): string {
  const entries = outline(model, tree, options);
  const { boxes, width, height } = layOut(entries);
  const shapes = entries.map((entry) => {
    const { parent, answer, node } = entry;
    const box = boxes.get(entry)!;
    const share = Math.min(1, node.cover / entries[0].node.cover || 0);
    return (parent ? drawEdge(boxes.get(parent)!, box, answer, share) : "") + drawNode(entry, box);
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" aria-label="Tree ${tree}" font-family="ui-monospace, monospace" font-size="${FONT_SIZE}">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    ...shapes,
    "</svg>\n",
  ].join("\n");
}
