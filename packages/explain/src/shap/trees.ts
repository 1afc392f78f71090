/** Takes rows through the trees a block at a time, and books the results to the user's features. */
import { rowReader, type FeatureMatrix, type ModelData } from "@boostwood/model";
import { sourcesOf } from "../names.js";
import { ROW_STEP } from "./layout.js";
import { surveyOf, type Survey } from "./survey.js";
import { TreeExplainer } from "./tree-explainer.js";

/** Smaller blocks spend their time on walking the trees, and larger ones fall out of the cache. */
const MAX_BLOCK_ROWS = 512;
/** Deep trees and wide data get smaller blocks, so that working memory stays near this. */
const WORKING_BYTES = 64 * 2 ** 20;

function blockCapacity(survey: Survey, rows: number, withInteractions: boolean): number {
  const fitting = Math.floor(WORKING_BYTES / TreeExplainer.bytesPerRow(survey, withInteractions));
  const most = Math.max(1, Math.min(MAX_BLOCK_ROWS, fitting));
  return ROW_STEP * Math.ceil(rows / Math.ceil(rows / most) / ROW_STEP);
}

/**
 * Adds the trees' part to `values`: rows × outputs × (features, then the bias). If given, `interactions` has that last
 * axis twice, and gets all but its diagonal.
 */
export function addTrees(
  model: ModelData,
  features: FeatureMatrix,
  outputs: readonly number[],
  values: Float64Array,
  interactions?: Float64Array,
): void {
  const survey = surveyOf(model);
  const { used } = survey;
  if (used.length === 0 || features.rows === 0) return;
  const width = model.schema.features.length + 1;
  const sources = used.map((feature) => sourcesOf(model.schema, feature));
  const capacity = blockCapacity(survey, features.rows, interactions !== undefined);
  const explainer = new TreeExplainer(survey, capacity, interactions !== undefined);
  const columns = used.map((_, slot) => explainer.values.subarray(slot * capacity, (slot + 1) * capacity));
  const read = rowReader(features);

  /** `first` is the number of the block's first (row, output) in the result. */
  function book(first: number, rows: number): void {
    function add(target: Float64Array, size: number, cell: number, column: Float64Array, part: number): void {
      for (let row = 0; row < rows; row++) target[(first + row * outputs.length) * size + cell] += column[row] * part;
    }
    /** Shares a column among the cells that pair one of these features with another of those, and their mirrors. */
    function addPairs(these: readonly number[], those: readonly number[], column: Float64Array, part: number): void {
      for (const a of these) {
        for (const b of those.filter((other) => other !== a)) {
          add(interactions!, width * width, a * width + b, column, part / 2);
          add(interactions!, width * width, b * width + a, column, part / 2);
        }
      }
    }
    /** What a cross does on its own is an interaction of its columns. */
    function addWithin(own: readonly number[], column: Float64Array, part: number): void {
      if (own.length > 1) addPairs(own, own, column, part / (own.length * (own.length - 1)));
    }
    sources.forEach((own, slot) => {
      for (const feature of own) add(values, width, feature, columns[slot], 1 / own.length);
      if (interactions) addWithin(own, columns[slot], 1);
      explainer.interactions?.[slot].forEach((column, otherSlot) => {
        const others = sources[otherSlot];
        addPairs(own, others, column, 1 / (own.length * others.length));
        for (const side of [own, others]) addWithin(side, column, -0.5);
      });
    });
  }

  for (let start = 0; start < features.rows; start += capacity) {
    const rows = Math.min(capacity, features.rows - start);
    for (let row = 0; row < rows; row++) {
      const cells = read(start + row);
      for (let slot = 0; slot < used.length; slot++) explainer.inputs[slot * capacity + row] = cells[used[slot]];
    }
    outputs.forEach((output, place) => {
      explainer.startBlock(rows);
      for (const index of survey.treesOf[output]) {
        const tree = model.trees[index];
        explainer.addTree(tree, survey.points[index], output - tree.output);
      }
      book(start * outputs.length + place, rows);
    });
  }
}
