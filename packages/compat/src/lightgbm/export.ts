import type { Model, ModelData, Schema } from "@boostwood/model";
import { dataOf, evenRounds, forEachSplit, refuseCrosses } from "../exporting.js";
import { range, within } from "../importing.js";
import { exportTree } from "./export-tree.js";
import { lightgbmNames, lightgbmSettings } from "./objectives.js";

/** The model as LightGBM's text. */
export function exportLightGBM(model: Model | ModelData): string {
  return within("Cannot export this model to LightGBM", () => {
    const data = dataOf(model);
    const { features } = data.schema;
    if (data.linear)
      throw new Error("it has linear terms, and there is no linear booster there. Export to XGBoost or ONNX");
    refuseCrosses(data);
    const objective = objectiveLine(data);
    const blocks = evenRounds(data, data.intercept).map((tree, id) => exportTree(tree, id, features));
    const categorical = range(features.length).filter((index) => features[index].type !== "number");
    const labels = features.flatMap((feature) => (feature.type === "category" ? [feature.labels] : []));
    const lines = [
      "tree",
      "version=v4",
      `num_class=${data.intercept.length}`,
      `num_tree_per_iteration=${data.intercept.length}`,
      "label_index=0",
      `max_feature_idx=${features.length - 1}`,
      ...(objective ? [`objective=${objective}`] : []),
      `feature_names=${featureNames(data.schema).join(" ")}`,
      `feature_infos=${featureInfos(data).join(" ")}`,
      `tree_sizes=${blocks.map((block) => block.length).join(" ")}`,
      "",
      `${blocks.join("")}end of trees`,
      "",
      "parameters:",
      "[boosting: gbdt]",
      `[objective: ${objective?.split(" ")[0] ?? "custom"}]`,
      `[num_class: ${data.intercept.length}]`,
      `[categorical_feature: ${categorical.join()}]`,
      ...objectiveParameters(data),
      "",
      "end of parameters",
      "",
      `pandas_categorical:${labels.length > 0 ? asciiJson(labels) : "null"}`,
    ];
    return `${lines.join("\n")}\n`;
  });
}

/** An objective with the model's output transform: the one that trained it, where LightGBM has that. */
function objectiveLine({ transform, intercept, classes, training }: ModelData): string | undefined {
  const outputs = intercept.length;
  const trainedWith = lightgbmNames(training.objective?.name).find((each) => each.transform === transform.type)?.name;
  if (outputs > 1) {
    if (transform.type === "identity") return undefined;
    if (transform.type === "softmax") return `multiclass num_class:${outputs}`;
    if (transform.type === "sigmoid") return `multiclassova num_class:${outputs} sigmoid:${transform.scale}`;
  } else {
    if (["identity", "sorted", "cumulativeSoftplus"].includes(transform.type)) return trainedWith ?? "regression";
    if (transform.type === "sigmoid")
      return classes || transform.scale !== 1 ? `binary sigmoid:${transform.scale}` : "cross_entropy";
    if (transform.type === "exp") return trainedWith ?? "poisson";
    if (transform.type === "softplus") return "cross_entropy_lambda";
    if (transform.type === "signedSquare") return "regression sqrt";
  }
  const onSeveral = outputs > 1 ? ` on ${outputs} outputs` : "";
  throw new Error(
    `no objective there has the ${transform.type} output transform${onSeveral}. Export to ${transform.type === "expm1" ? "" : "XGBoost or "}ONNX`,
  );
}

/** The settings that training the model further needs. */
function objectiveParameters({ training: { objective } }: ModelData): string[] {
  const settings = Object.entries(objective ? lightgbmSettings(objective) : {});
  return settings.flatMap(([name, value]) => (value === undefined ? [] : [`[${name}: ${Number(value)}]`]));
}

function featureNames({ features, named }: Schema): string[] {
  const taken = new Set<string>();
  return features.map(({ name }, index) => {
    const written = named && name !== "" ? name.replace(/[ \t\r\n\0]/g, "_") : `Column_${index}`;
    if (taken.has(written)) throw new Error(`two features would be named "${written}" once spaces become underscores`);
    taken.add(written);
    return written;
  });
}

/** A model does not keep a number's range in training, so the range of its thresholds stands in. */
function featureInfos({ schema: { features }, trees }: ModelData): string[] {
  const lowest = features.map(() => 0);
  const highest = features.map(() => 0);
  forEachSplit(trees, (tree, node) => {
    const feature = tree.feature[node];
    const value = tree.categories?.has(node) ? tree.categories.get(node)!.at(-1) : tree.threshold[node];
    if (value === undefined || !Number.isFinite(value)) return;
    lowest[feature] = Math.min(lowest[feature], value);
    highest[feature] = Math.max(highest[feature], value);
  });
  return features.map((feature, index) => {
    if (feature.type === "number") return `[${lowest[index]}:${highest[index]}]`;
    return [-1, ...(feature.type === "category" ? feature.labels.keys() : [Math.ceil(highest[index])])].join(":");
  });
}

/** Python reads this line in the system's encoding. */
const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
