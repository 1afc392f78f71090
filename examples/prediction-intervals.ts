// Three quantiles in one model give each prediction an 80% interval.
import { quantile, train } from "boostwood";

const trips = Array.from({ length: 6000 }, () => {
  const [kilometres, rushHour] = [1 + 20 * Math.random(), Math.random() < 0.3];
  return { kilometres, rushHour, minutes: 2 * kilometres * (1 + Math.random() * (rushHour ? 1.5 : 0.3)) };
});
const [training, test] = [trips.slice(1000), trips.slice(0, 1000)];

const objective = quantile({ alpha: [0.1, 0.5, 0.9] });
const model = await train(training, { target: "minutes", objective, rounds: 100, maxDepth: 3 });

const [soonest, usual, latest] = model.predict([{ kilometres: 12, rushHour: true }]).map(Math.round);
console.log(`12 km in the rush hour: ${usual} minutes, and most likely from ${soonest} to ${latest}`);

const bounds = model.predict(test);
const inside = test.filter(({ minutes }, row) => bounds[3 * row] <= minutes && minutes <= bounds[3 * row + 2]);
console.log(`${inside.length} of ${test.length} new trips fall in their intervals`);
