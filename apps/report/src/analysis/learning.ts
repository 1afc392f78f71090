import { evaluate, type Model } from "boostwood";
import { thinLabelled, type Labelled } from "./samples.js";

export interface Curve {
  readonly name: string;
  readonly rounds: readonly number[];
  readonly values: readonly number[];
  /** Drawn faintly and left out of the legend: an attempt that training has moved on from. */
  readonly past?: boolean;
}

export interface Learning {
  readonly metric: string;
  readonly curves: readonly Curve[];
  /** The round that the model was cut back to, if training went on beyond it. */
  readonly kept?: number;
  /** Set where the curves are those of a trial in automatic training, and not of the model itself. */
  readonly isTrial?: boolean;
}

const REPLAYED_POINTS = 20;
const REPLAYED_ROWS = 10_000;

function recorded({ data, rounds }: Model): Learning | undefined {
  const { history = [], settings, estimate } = data.training;
  if (history.length === 0) return undefined;
  const [{ metric, values: watched }] = history;
  const curves = history
    .filter((curve) => curve.metric === metric)
    .map(({ set, values }) => ({ name: set, values, rounds: values.map((_, index) => index + 1) }));
  if (estimate) return { metric, curves, isTrial: true };
  // The curves of a model that was continued cover only its last run, as do its settings.
  const kept = Number(settings?.rounds ?? rounds);
  return { metric, curves, kept: kept < watched.length ? kept : undefined };
}

/** Scores ever more of the model's rounds, in smaller steps at the start, where the curve bends most. */
function replayed(model: Model, labelled: Labelled): Learning {
  const { data, answers } = thinLabelled(labelled, REPLAYED_ROWS);
  const shares = Array.from({ length: REPLAYED_POINTS }, (_, point) => ((point + 1) / REPLAYED_POINTS) ** 2);
  const rounds = [...new Set(shares.map((share) => Math.ceil(share * model.rounds)))];
  const scores = rounds.map((count) => evaluate(model, data, { ...answers, rounds: count }));
  const [metric] = Object.keys(scores[0]);
  return { metric, curves: [{ name: "this data", rounds, values: scores.map((score) => score[metric]) }] };
}

/** The curves that training recorded or, for trees that have none, one on the rows at hand. */
export function learningOf(model: Model, labelled: Labelled | undefined): Learning | undefined {
  const canReplay = labelled && model.rounds > 1 && !model.data.linear;
  return recorded(model) ?? (canReplay ? replayed(model, labelled) : undefined);
}
