import { compareDefaults, PEERS, type Peer } from "../defaults/compare.js";
import { shuffledLabels, studyProtocol } from "../defaults/protocols.js";
import type { Suite } from "../suite.js";

function parsePeers(text = PEERS.join()): Peer[] {
  const names = text === "none" ? [] : text.split(",");
  const unknown = names.find((name) => !PEERS.includes(name as Peer));
  if (unknown !== undefined) throw new Error(`--peers takes none or some of ${PEERS.join(", ")}, not "${unknown}".`);
  return names as Peer[];
}

export default {
  about: "Test loss and time of training with no settings, beside the defaults of XGBoost, LightGBM and CatBoost",
  flags: { peers: `Those to run: none, or some of ${PEERS.join(",")}. Default: all` },
  async run(bench) {
    if (bench.tables === undefined) throw new Error("This suite needs --tables.");
    const threads = Math.max(...bench.threads);
    await compareDefaults(bench, parsePeers(bench.flags.peers), threads);
    if (bench.wants("study")) await studyProtocol(bench, threads);
    if (bench.wants("shuffled")) await shuffledLabels(bench, threads);
  },
} satisfies Suite;
