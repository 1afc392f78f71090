// How long subscribers stay, where many have not left yet.
import { evaluate, train } from "boostwood";

const subscribers = Array.from({ length: 4000 }, () => {
  const [plan, visits] = [Math.random() < 0.4 ? "yearly" : "monthly", Math.floor(30 * Math.random())];
  const stay = (plan === "yearly" ? 18 : 6) * Math.exp(visits / 30 + Math.random() - Math.random());
  const observed = 1 + 35 * Math.random();
  return { plan, visits, months: Math.min(stay, observed), left: Number(stay <= observed) };
});
const [training, test] = [subscribers.slice(1000), subscribers.slice(0, 1000)];

// Cox predicts a relative risk of leaving, and AFT the months until then.
for (const objective of ["cox", "aft"] as const) {
  const model = await train(training, { target: ["months", "left"], objective, rounds: 100, maxDepth: 2 });
  const [monthly, yearly] = model.predict(["monthly", "yearly"].map((plan) => ({ plan, visits: 10 })));
  console.log(objective, { monthly, yearly }, evaluate(model, test, { metrics: ["concordance"] }));
}
