/** Refuses tree settings that contradict each other or the data. */
import type { Dataset, Objective } from "@boostwood/core";
import { MAX_LEAVES, type TreeSettings } from "./options.js";
import { samplesByClass, samplesRows } from "./row-sampler.js";

type Name = keyof TreeSettings;

const BY_CLASS: Name[] = ["subsamplePositive", "subsampleNegative"];
const DROPOUT: Name[] = ["dropRate", "skipDrop", "maxDrop", "dropAtLeastOne", "dropSelection", "dropScaling"];

export function checkTreeSettings(
  settings: TreeSettings,
  given: ReadonlySet<string>,
  dataset: Dataset,
  objective: Objective,
): void {
  const { sampling, mode, linearLeaves, maxLeaves = 0 } = settings;
  const onlyIf = (holds: boolean, names: readonly Name[], condition: string): void => {
    const name = names.find((candidate) => given.has(candidate));
    if (name && !holds) throw new Error(`"${name}" applies only ${condition}.`);
  };
  const { labels, labelColumns } = dataset.targets;
  const isBinary = (): boolean => labelColumns === 1 && labels.every((label) => label === 0 || label === 1);

  onlyIf(mode === "dart", DROPOUT, 'with "mode" set to "dart"');
  onlyIf(
    mode !== "forest" || settings.learningRate === 1,
    ["learningRate"],
    "to boosting: a forest averages whole trees",
  );
  onlyIf(sampling === "goss", ["gossTop", "gossOther"], 'with "sampling" set to "goss"');
  onlyIf(
    sampling !== "goss" || settings.subsample === 1,
    ["subsample"],
    'without GOSS, which takes "gossTop" and "gossOther"',
  );
  onlyIf(sampling === "uniform", BY_CLASS, 'with "sampling" set to "uniform"');
  onlyIf(
    sampling === "uniform" || settings.subsampleEvery === 1,
    ["subsampleEvery"],
    'with "sampling" set to "uniform"',
  );
  onlyIf(!samplesByClass(settings) || isBinary(), BY_CLASS, "to a target with two classes");
  onlyIf(linearLeaves || settings.linearL2 === 0, ["linearL2"], 'with "linearLeaves"');

  if (maxLeaves === 1 || maxLeaves > MAX_LEAVES) {
    throw new RangeError(`"maxLeaves" must be from 2 to ${MAX_LEAVES}, or 0 for no limit, not ${maxLeaves}.`);
  }
  if (sampling === "goss" && settings.gossTop + settings.gossOther > 1) {
    throw new RangeError('"gossTop" and "gossOther" must add up to 1 at most.');
  }
  if (sampling === "gradient" && settings.subsample === 1) {
    throw new Error('"sampling" set to "gradient" needs a "subsample" below 1.');
  }
  if (mode === "forest" && !isRandom(settings)) {
    throw new Error(
      'A forest\'s trees would all be the same. Set "subsample", a "colsampleBy…" option or "extraTrees".',
    );
  }
  for (const [index, direction] of settings.monotone ?? []) {
    const { name, type } = dataset.schema.features[index];
    if (direction !== 0 && type !== "number")
      throw new Error(`"monotone" names "${name}", whose categories have no order.`);
  }
  if (linearLeaves) checkLinearLeaves(settings, dataset, objective);
}

function isRandom(settings: TreeSettings): boolean {
  const columnShare = settings.colsampleByTree * settings.colsampleByLevel * settings.colsampleByNode;
  return samplesRows(settings) || columnShare < 1 || settings.extraTrees || settings.splitNoise > 0;
}

function checkLinearLeaves(settings: TreeSettings, dataset: Dataset, objective: Objective): void {
  const conflicts: [boolean, string][] = [
    [dataset.features.kind === "sparse", "sparse rows"],
    [objective.refitLeaf !== undefined, `the objective "${objective.spec.name}", which sets leaf values itself`],
    [[...(settings.monotone?.values() ?? [])].some(Boolean), '"monotone"'],
    [settings.maxDeltaStep > 0, '"maxDeltaStep"'],
  ];
  const conflict = conflicts.find(([applies]) => applies);
  if (conflict) throw new Error(`"linearLeaves" cannot be combined with ${conflict[1]}.`);
}
