import { matrix } from "@boostwood/model";
import { InferenceSession, Tensor, env } from "onnxruntime-web";

env.wasm.numThreads = 1;

/** Categories as codes. */
export function encode({ schema: { features } }, records) {
  const cell = (feature, value) => (value === null ? NaN : feature.labels ? feature.labels.indexOf(value) : value);
  const rows = records.map((record) => features.map((feature) => cell(feature, record[feature.name])));
  return matrix(Float64Array.from(rows.flat()), { columns: features.length });
}

export async function runOnnx(file, { values, rows, columns }, precision = "float32") {
  const session = await InferenceSession.create(file);
  const input = new Tensor(precision, precision === "float32" ? Float32Array.from(values) : values, [rows, columns]);
  const outputs = await session.run({ input });
  await session.release();
  return outputs;
}
