/** Takes rows through the trees a block at a time, and books the results to the user's features. */
import { rowReader, type FeatureMatrix, type ModelData } from "@boostwood/model";
import { sourcesOf } from "../names.js";
import { MAX_BLOCK_ROWS, STEP } from "./cohorts.js";
import { Split } from "./path.js";
import { surveyOf, type Survey } from "./survey.js";
import { TreeExplainer } from "./tree-explainer.js";

/** Deep trees and wide data get smaller blocks, so that working memory stays near this. */
const WORKING_BYTES = 64 * 2 ** 20;

function blockCapacity({ used, depth, mostPoints }: Survey, rows: number, withInteractions: boolean): number {
  const columns = used.length * (withInteractions ? used.length + 2 : 2);
  const bytesPerRow = columns * Float64Array.BYTES_PER_ELEMENT + (depth + 1) * Split.bytesPerRow(mostPoints);
  const most = Math.max(1, Math.min(MAX_BLOCK_ROWS, Math.floor(WORKING_BYTES / bytesPerRow)));
  return STEP * Math.ceil(rows / Math.ceil(rows / most) / STEP);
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
  const read = rowReader(features);

  /** `first` is the number of the block's first (row, output) in the result. */
  function book(first: number, rows: number): void {
    function add(target: Float64Array, size: number, cell: number, column: Float64Array, part: number): void {
      for (let row = 0; row < rows; row++) target[(first + row * outputs.length) * size + cell] += column[row] * part;
    }
    sources.forEach((own, slot) => {
      for (const feature of own) add(values, width, feature, explainer.values[slot], 1 / own.length);
      explainer.interactions?.[slot].forEach((column, otherSlot) => {
        const others = sources[otherSlot];
        const part = 0.5 / (own.length * others.length);
        for (const a of own) {
          for (const b of others.filter((other) => other !== a)) {
            add(interactions!, width * width, a * width + b, column, part);
            add(interactions!, width * width, b * width + a, column, part);
          }
        }
      });
    });
  }

  for (let start = 0; start < features.rows; start += capacity) {
    const rows = Math.min(capacity, features.rows - start);
    for (let row = 0; row < rows; row++) {
      const cells = read(start + row);
      for (let slot = 0; slot < used.length; slot++) explainer.inputs[slot][row] = cells[used[slot]];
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
