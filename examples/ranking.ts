// LambdaRank learns to order the results of each search.
import { crossValidate, train } from "boostwood";

const results = Array.from({ length: 4000 }, (_, row) => {
  const [match, ageInDays] = [Math.random(), Math.floor(1000 * Math.random())];
  const grade = Math.floor(3 * match * Math.exp(-ageInDays / 1000) + Math.random());
  return { query: `search ${Math.floor(row / 20)}`, match, ageInDays, grade };
});

const options = { target: "grade", groups: "query", objective: "lambdaRank", rounds: 50, maxDepth: 3 } as const;

// A query's rows stay in one fold.
const { scores } = await crossValidate(results, { ...options, metrics: ["ndcg@5", "map@5"] });
console.log(scores);

const model = await train(results, options);
const pages = [
  { title: "Old and exact", match: 0.9, ageInDays: 900 },
  { title: "New and close", match: 0.7, ageInDays: 3 },
  { title: "New and off topic", match: 0.1, ageInDays: 1 },
];
const scoreOf = (page: (typeof pages)[number]): number => model.predict([page])[0];
console.log(pages.toSorted((a, b) => scoreOf(b) - scoreOf(a)).map(({ title }) => title));
