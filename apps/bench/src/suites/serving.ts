import { createRequire } from "node:module";
import { resolve } from "node:path";
import { exportOnnx, loadModel, saveModel, type Model } from "boostwood";
import type * as Onnx from "onnxruntime-web";
import { measure } from "../measure.js";
import { CASES } from "../prediction/cases.js";
import { BUDGET_SECONDS, checkAgreement, runPeer, type PeerAnswer } from "../prediction/peer.js";
import { toArrays, toRecords } from "../problem.js";
import type { Row } from "../report.js";
import type { Suite } from "../suite.js";

const NAMES = ["28-columns", "100-columns", "90%-missing", "255-leaves"];
/** Different rows for each call, so that the processor cannot learn their paths. */
const CALLS = 2000;

async function microsecondsPerCall(run: () => Float64Array | Promise<Float64Array>, peer: PeerAnswer): Promise<number> {
  const { seconds, result } = await measure(run, 2 * BUDGET_SECONDS);
  checkAgreement(result, peer.predictions);
  return (seconds / CALLS) * 1e6;
}

function predictEach(model: Model, rows: readonly Parameters<Model["predictOne"]>[0][]): Float64Array {
  const predictions = new Float64Array(rows.length);
  for (let row = 0; row < rows.length; row++) predictions[row] = model.predictOne(rows[row]) as number;
  return predictions;
}

async function onnxRunner(onnx: typeof Onnx, model: Model, values: Float32Array): Promise<() => Promise<Float64Array>> {
  const session = await onnx.InferenceSession.create(exportOnnx(model, { roundInputs: true }), {
    intraOpNumThreads: 1,
  });
  const columns = values.length / CALLS;
  const inputs = Array.from({ length: CALLS }, (_, row) => {
    return { input: new onnx.Tensor("float32", values.slice(row * columns, (row + 1) * columns), [1, columns]) };
  });
  return async () => {
    const predictions = new Float64Array(CALLS);
    for (let row = 0; row < CALLS; row++) {
      predictions[row] = (await session.run(inputs[row], ["prediction"])).prediction.data[0] as number;
    }
    return predictions;
  };
}

async function timeFile(name: string, model: Model, peer: PeerAnswer): Promise<Row> {
  const bytes = saveModel(model);
  const { seconds } = await measure(() => loadModel(bytes), BUDGET_SECONDS);
  return {
    case: name,
    ".bwm KB": bytes.length / 1000,
    "XGBoost .ubj KB": peer.file.length / 1000,
    "boostwood ms": seconds * 1000,
    "XGBoost ms": peer.loadSeconds * 1000,
    speedup: peer.loadSeconds / seconds,
  };
}

export default {
  about: "One record at a time beside onnxruntime, and loading a model file beside XGBoost",
  flags: { onnx: "The folder of an installed onnxruntime-node. Without it, onnxruntime-web is timed." },
  async run(bench) {
    const runtime = bench.flags.onnx === undefined ? "onnxruntime-web" : resolve(bench.flags.onnx);
    const onnx = createRequire(import.meta.url)(runtime) as typeof Onnx;
    onnx.env.wasm.numThreads = 1;
    const calls: Row[] = [];
    const files: Row[] = [];
    for (const settings of CASES.filter(({ name }) => NAMES.includes(name) && bench.wants(name))) {
      const { name } = settings;
      const problem = (await settings.problem(bench.tables))!;
      const { columns, values } = problem.test.data;
      bench.progress(name);
      const peer = await runPeer(settings, problem, [1]);
      const model = loadModel(peer.file);
      const data = {
        kind: "dense",
        rows: CALLS,
        columns,
        values: Float32Array.from(values.subarray(0, CALLS * columns)),
      } as const;
      const [records, arrays] = [toRecords(data), toArrays(data)];
      const record = await microsecondsPerCall(() => predictEach(model, records), peer);
      const array = await microsecondsPerCall(() => predictEach(model, arrays), peer);
      const theirs = await microsecondsPerCall(await onnxRunner(onnx, model, data.values), peer);
      calls.push({
        case: name,
        "record µs": record,
        "array µs": array,
        "onnxruntime µs": theirs,
        "record speedup": theirs / record,
        "array speedup": theirs / array,
      });
      files.push(await timeFile(name, model, peer));
    }
    const note = `100 trees, of depth 6 unless the case says otherwise. onnxruntime-${bench.flags.onnx ? "node" : "web"} gets ready tensors.`;
    bench.report({ title: "One row a call", rows: calls, ratios: ["record speedup", "array speedup"], note });
    bench.report({ title: "Loading a model from memory", rows: files, ratios: ["speedup"] });
  },
} satisfies Suite;
