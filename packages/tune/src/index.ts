export type { Trial } from "./search/race.js";
export type { Interval, Space } from "./search/space.js";
export { searchOptionNames, searchOptions, tune, type Search, type SearchOptions } from "./search/tune.js";
