import { rowCount, selectRows, thinRows, type Cell, type Data, type LabelOptions } from "boostwood";

export interface Labelled {
  readonly data: Data;
  readonly answers: LabelOptions;
}

/** At most `count` of the positions below `rows`, evenly spread. */
export function spreadRows(rows: number, count: number): number[] {
  const positions = Float64Array.from({ length: rows }, (_, row) => row);
  return Array.from(thinRows({ kind: "dense", rows, columns: 1, values: positions }, count).values);
}

/** For work that goes over the rows many times. Groups would be torn apart, so grouped rows are all kept. */
export function thinLabelled(labelled: Labelled, count: number): Labelled {
  const { data, answers } = labelled;
  const rows = rowCount(data);
  if (rows <= count || answers.groups !== undefined) return labelled;
  const chosen = spreadRows(rows, count);
  const isByRow = (value: unknown): value is ArrayLike<Cell> =>
    typeof value === "object" && (value as ArrayLike<Cell>).length === rows;
  const thinned = Object.entries(answers).map(([role, value]): [string, unknown] => {
    return [role, isByRow(value) ? chosen.map((row) => value[row]) : value];
  });
  return { data: selectRows(data, chosen), answers: Object.fromEntries(thinned) };
}
