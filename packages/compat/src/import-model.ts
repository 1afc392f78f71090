import type { ModelData } from "@boostwood/model";
import { asBytes, asText, type ImportOptions, type ModelSource } from "./importing.js";
import { importLightGBM } from "./lightgbm/import.js";
import { startsAsUbjson } from "./xgboost/document.js";
import { importXGBoost } from "./xgboost/import.js";

const HEAD_LENGTH = 4096;
const SAVE_XGBOOST = 'model.save_model("model.json")';
const SAVE_LIGHTGBM = 'booster.save_model("model.txt")';
const SAVE_EITHER = `${SAVE_XGBOOST} for XGBoost, or ${SAVE_LIGHTGBM} for LightGBM (the scikit-learn classes keep it in model.booster_)`;

interface Head {
  readonly bytes: Uint8Array;
  readonly text: string;
}

const isPickle = ({ bytes, text }: Head): boolean =>
  (bytes[0] === 0x80 && bytes[1] >= 2 && bytes[1] <= 5) || /^c(copy_?reg|xgboost|lightgbm)[.\w]*\r?\n/.test(text);

/** Files that are mistaken for models, and what to do about each. */
const LOOKALIKES: readonly (readonly [(head: Head) => boolean, string])[] = [
  [
    isPickle,
    `This is a Python pickle or joblib file, which only Python can read. Load it there and save it again with ${SAVE_EITHER}`,
  ],
  [
    ({ bytes }) =>
      (bytes[0] === 0x1f && bytes[1] === 0x8b) ||
      (bytes[0] === 0x78 && (0x7800 + bytes[1]) % 31 === 0) ||
      (bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] === 3),
    `This file is compressed. Unpack it first or, if joblib or R wrote it, load it there and save it again with ${SAVE_EITHER}`,
  ],
  [
    ({ text }) => /^(booster\[0\]:|0:(\[|leaf=)|bias:|\[\s*\{\s*"(nodeid|bias)"|\[\s*"(0:|\s*\{))/.test(text),
    `This is a dump from XGBoost's dump_model, which leaves out the objective and the intercept. Save the model with ${SAVE_XGBOOST}`,
  ],
  [
    ({ text }) => /^\{\s*"name":\s*"tree"/.test(text),
    `This is a dump from LightGBM's dump_model, which LightGBM cannot load either. Save the model with ${SAVE_LIGHTGBM}`,
  ],
  [
    ({ text }) => /^\{(\s*"|L\0{7}[^])Config/.test(text),
    `This is a memory snapshot of XGBoost's, not a model file. Load it in XGBoost and save it again with ${SAVE_XGBOOST}`,
  ],
  [
    ({ text }) => /^\{\s*"learner":\s*\{\s*"generic_param"/.test(text),
    `This is XGBoost's save_config(), which holds parameters but no trees. Save the model with ${SAVE_XGBOOST}`,
  ],
  [
    ({ text }) => /^(binf|CONFIG-offset:)/.test(text) || (text[0] !== "{" && /\0{7}(gbtree|gblinear|dart)/.test(text)),
    `This is XGBoost's old binary format. Load it in XGBoost 3.0 or earlier and save it again with ${SAVE_XGBOOST}`,
  ],
];

/** Reads a model file of XGBoost's or LightGBM's, whichever it is. */
export function importModel(source: ModelSource, options?: ImportOptions): ModelData {
  const bytes =
    typeof source === "string"
      ? new TextEncoder().encode(source.slice(0, HEAD_LENGTH))
      : asBytes(source).subarray(0, HEAD_LENGTH);
  const text = asText(bytes).trimStart();
  const lookalike = LOOKALIKES.find(([matches]) => matches({ bytes, text }));
  if (lookalike) throw new Error(lookalike[1]);
  if (/^tree\s*\n/.test(text)) return importLightGBM(source, options);
  if (startsAsUbjson(bytes) || /^\{\s*"(learner|version)"/.test(text)) return importXGBoost(source, options);
  const found = text === "" ? "it is empty" : `it starts with ${JSON.stringify(text.slice(0, 24))}`;
  throw new Error(
    `This is not the content of a boostwood, XGBoost (JSON or UBJSON) or LightGBM (text) model file: ${found}`,
  );
}
