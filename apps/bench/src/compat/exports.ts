import { exportLightGBM, exportOnnx, exportXGBoost, type Model } from "boostwood";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inPython, withFolder } from "../processes.js";
import type { Row } from "../report.js";
import type { Bench } from "../suite.js";
import { exportSubjects, type Subject } from "./export-subjects.js";

interface Target {
  readonly target: string;
  readonly extension: string;
  readonly tolerance: number;
  readonly write: (model: Model) => string | Uint8Array;
}

const TARGETS: readonly Target[] = [
  { target: "xgboost", extension: "json", tolerance: 1e-5, write: exportXGBoost },
  { target: "lightgbm", extension: "txt", tolerance: 1e-10, write: exportLightGBM },
  { target: "onnx", extension: "onnx", tolerance: 1e-5, write: exportOnnx },
  {
    target: "onnx64",
    extension: "onnx",
    tolerance: 1e-5,
    write: (model) => exportOnnx(model, { precision: "float64" }),
  },
];

/** Relative to max(1, |value|). NaN if the lengths differ. */
function largestGap(theirs: Float64Array, ours: Float64Array): number {
  const start = theirs.length === ours.length ? 0 : NaN;
  return ours.reduce(
    (worst, value, at) => Math.max(worst, Math.abs(theirs[at] - value) / Math.max(1, Math.abs(value))),
    start,
  );
}

async function checkTarget(
  bench: Bench,
  subjects: readonly Subject[],
  folder: string,
  { target, extension, tolerance, write }: Target,
): Promise<Row> {
  const exports = subjects.flatMap((subject, index) => {
    const path = join(folder, `${target}-${index}.${extension}`);
    try {
      writeFileSync(path, write(subject.model));
    } catch (error) {
      if (!(error as Error).message.startsWith("Cannot export")) throw error;
      bench.progress(`${subject.name}: ${(error as Error).message}`);
      return [];
    }
    const { features } = subject.model.data.schema;
    const byLabel = !target.startsWith("onnx") && features.some(({ type }) => type === "category");
    // XGBoost takes a boolean column as numbers.
    const isFlag = (feature: (typeof features)[number]): boolean =>
      target === "xgboost" && feature.type === "category" && feature.labels[0] === false;
    return [
      {
        subject,
        job: {
          target,
          path,
          rows: subject.rows,
          byLabel,
          features: features.map((feature) => (isFlag(feature) ? { name: feature.name } : feature)),
        },
      },
    ];
  });

  const answers = await inPython<Float64Array[][]>("compat.py", {
    action: "predict_exports",
    exports: exports.map(({ job }) => job),
  });
  const gaps = exports.map(({ subject: { model, records } }, index) =>
    Math.max(...answers[index].map((theirs) => largestGap(theirs, model.predict(records)))),
  );
  const wrong = exports.filter((_, index) => !(gaps[index] <= tolerance)).map(({ subject }) => subject.name);
  if (wrong.length > 0) process.exitCode = 1;
  return {
    target,
    exported: exports.length,
    refused: subjects.length - exports.length,
    "largest gap": Math.max(...gaps).toExponential(1),
    "beyond the tolerance": wrong.join(", ") || "none",
  };
}

/** Has the real libraries predict from our exports: in a batch, row by row, and from a data frame of labels. */
export async function checkExports(bench: Bench): Promise<void> {
  const subjects = await exportSubjects();
  const rows: Row[] = [];
  for (const target of TARGETS) rows.push(await withFolder((folder) => checkTarget(bench, subjects, folder, target)));
  bench.report({ title: "Exports, as their libraries predict", rows });
}
