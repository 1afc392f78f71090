import type { Targets } from "@boostwood/core";

/** The labels at which a loss is defined. */
export interface LabelDomain {
  /** Completes "needs labels that are…". */
  readonly description: string;
  accepts(label: number): boolean;
}

export const nonNegative: LabelDomain = { description: "0 or more", accepts: (label) => label >= 0 };
export const positive: LabelDomain = { description: "above 0", accepts: (label) => label > 0 };
export const aboveMinusOne: LabelDomain = { description: "above -1", accepts: (label) => label > -1 };
export const probabilities: LabelDomain = { description: "from 0 to 1", accepts: (label) => label >= 0 && label <= 1 };

/** `user` is what needs the labels, such as "The poisson objective". */
export function checkLabels(
  user: string,
  domain: LabelDomain,
  { labels, rows }: Targets,
  nameRow?: (row: number) => string,
): void {
  for (let index = 0; index < labels.length; index++) {
    if (domain.accepts(labels[index])) continue;
    const place = nameRow ? nameRow(index % rows) : "a row";
    throw new RangeError(`${user} needs labels that are ${domain.description}, but ${place} has ${labels[index]}.`);
  }
}

export function checkOneColumn(user: string, { labelColumns }: Targets): void {
  if (labelColumns !== 1) throw new RangeError(`${user} takes one target column, not ${labelColumns}.`);
}
