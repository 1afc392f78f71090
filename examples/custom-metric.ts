// A metric of your own: early stopping keeps the round at which a mailing earns most.
import { train, type Metric } from "boostwood";

const [POSTAGE, SALE] = [1, 4];

const profit: Metric = {
  name: "profit",
  direction: "maximize",
  evaluate: ({ predictions, targets }) =>
    predictions.reduce((total, p, row) => total + (p * SALE > POSTAGE ? targets.labels[row] * SALE - POSTAGE : 0), 0),
};

const customers = Array.from({ length: 5000 }, () => {
  const [orders, daysAway] = [Math.floor(10 * Math.random()), Math.floor(365 * Math.random())];
  return { orders, daysAway, bought: Math.random() < (orders / 10) * Math.exp(-daysAway / 200) };
});

const model = await train(customers, {
  target: "bought",
  metrics: [profit, "auc"],
  validation: 0.25,
  earlyStopping: 20,
  rounds: 500,
});

for (const { metric, values } of model.data.training.history ?? []) {
  console.log(`${metric} after ${model.rounds} rounds: ${values[model.rounds - 1]}`);
}
