export type { Trial } from "./search/race.js";
export type { Interval, Space } from "./search/space.js";
export { searchOptionNames, searchOptions, tune, type Search, type SearchOptions } from "./search/tune.js";
export { automaticOptions, type AutomaticOptions } from "./automatic/options.js";
export { trainAutomatically } from "./automatic/train.js";
