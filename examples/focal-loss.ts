// A loss of your own: it trains with both boosters, on threads, and its models predict without it.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { checkDerivatives, defineObjective, evaluate, saveModel, train, type Objective } from "boostwood";

/** Log loss times (1 - p)^gamma, so that the rows it already gets right count for little (Lin et al., 2017). */
function focal(gamma: number): Objective {
  /** The probability that the model gives a row's own class. */
  const chance = (margin: number, label: number): number => 1 / (1 + Math.exp(label ? -margin : margin));
  return defineObjective({
    name: "focal",
    settings: { gamma },
    task: "binary",
    loss: (margin, label) => -((1 - chance(margin, label)) ** gamma) * Math.log(chance(margin, label)),
    derivatives(margin, label) {
      const p = Math.max(chance(margin, label), 1e-15);
      const q = 1 - p;
      const pull = gamma * p * Math.log(p) - q;
      const hessian = p * q ** gamma * (q * (gamma * Math.log(p) + gamma + 1) - gamma * pull);
      return [(label ? 1 : -1) * q ** gamma * pull, hessian];
    },
  });
}

// Throws if the derivatives are not those of the loss.
await checkDerivatives(focal(2));

const payments = Array.from({ length: 20_000 }, () => {
  const [amount, distance] = [500 * Math.random(), 100 * Math.random()];
  return { amount, distance, fraud: amount / 500 + distance / 100 + Math.random() / 2 > 2 };
});
const [training, test] = [payments.slice(5000), payments.slice(0, 5000)];

for (const booster of ["gbtree", "gblinear"] as const) {
  const model = await train(training, { target: "fraud", booster, objective: focal(2), rounds: 50, threads: 2 });
  console.log(booster, evaluate(model, test, { metrics: ["auc", "prAuc"] }));

  writeFileSync("fraud.bwm", saveModel(model));
  const server = `
    import { readFileSync } from "node:fs";
    import { loadModel } from "boostwood";
    process.stdout.write(String(loadModel(readFileSync("fraud.bwm")).predictOne({ amount: 480, distance: 95 })));`;
  const served = Number(execFileSync(process.execPath, ["--input-type=module", "--eval", server]));
  if (served !== model.predictOne({ amount: 480, distance: 95 })) throw new Error("The saved model disagrees.");
  console.log(`Another process, which has never seen the loss, predicts ${served}`);
}
