import { train } from "boostwood";
import * as jobs from "./jobs.js";

/** Only a click on the button ends this training. The title counts the frames that were painted meanwhile. */
async function trainUntilClicked() {
  let isClicked = false;
  let frames = 0;
  document.querySelector("button").onclick = () => (isClicked = true);
  const onRound = ({ round }) => {
    if (round === 1) requestAnimationFrame(countFrame);
    return isClicked ? "stop" : undefined;
  };
  function countFrame() {
    document.title = String(++frames);
    requestAnimationFrame(countFrame);
  }
  const model = await train(jobs.records(20_000), { target: "amount", rounds: 1e7, onRound });
  return model.rounds;
}

function inWorker(name) {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  worker.postMessage(name);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => reject(new Error(message));
  });
}

globalThis.app = { ...jobs, trainUntilClicked, inWorker };
