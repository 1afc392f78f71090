import type { Objective, Targets } from "@boostwood/core";
import { withWorkspace } from "@boostwood/runtime";

export interface DerivativeCheck {
  /** A few dozen rows: the check costs their square. By default, made-up weighted rows that suit the task. */
  readonly targets?: Targets;
  /** Outputs × rows. By default they are spread around the intercept. */
  readonly margins?: ArrayLike<number>;
  /** The largest error allowed, as a share of the largest derivative. Default: 1e-4. */
  readonly tolerance?: number;
}

/** The largest errors found, as shares of the largest derivative. */
export interface DerivativeErrors {
  readonly gradient: number;
  readonly hessian: number;
}

const SAMPLE_ROWS = 24;
/** A long step loses less to rounding, and a short one rarely straddles a kink. Either may confirm a derivative. */
const STEPS = [1e-3, 1e-5];

/** Evenly spread between 0 and 1, and unrelated between streams. */
function spread(index: number, stream: number): number {
  return ((index + 1) * Math.sqrt([2, 3, 5][stream])) % 1;
}

function sampleTargets({ task }: Objective): Targets {
  const column = (valueAt: (row: number) => number): Float64Array =>
    Float64Array.from({ length: SAMPLE_ROWS }, (_, row) => valueAt(row));
  const amount = (row: number): number => 0.5 + 2 * spread(row, 0);
  const base = { rows: SAMPLE_ROWS, labelColumns: 1, weights: column((row) => 0.5 + spread(row, 1)) };
  switch (task) {
    case "regression":
      return { ...base, labels: column(amount) };
    case "binary":
    case "probability":
      return { ...base, labels: column((row) => row % 2), classes: [0, 1] };
    case "multiclass":
      return { ...base, labels: column((row) => row % 3), classes: [0, 1, 2] };
    case "ranking":
      return {
        ...base,
        weights: undefined,
        labels: column((row) => row % 4),
        groupStarts: Int32Array.of(0, 9, SAMPLE_ROWS),
      };
    case "survival":
      return { ...base, labels: column((row) => (row % 3 === 0 ? -amount(row) : amount(row))) };
  }
}

function analyticDerivatives(objective: Objective, targets: Targets, margins: Float64Array): Promise<Float64Array[]> {
  return withWorkspace({ threads: 1 }, async (workspace) => {
    const gradients = workspace.array(Float64Array, margins.length);
    const hessians = workspace.array(Float64Array, margins.length);
    const outputs = margins.length / targets.rows;
    await objective.start({
      workspace,
      targets,
      outputs,
      margins: workspace.copy(Float64Array, margins),
      gradients,
      hessians,
    })();
    return [gradients.values.slice(), hessians.values.slice()];
  });
}

/** Central differences: for each margin, an estimate at each of the steps. */
function numericDerivatives(loss: (margins: Float64Array) => number, margins: Float64Array): number[][][] {
  const here = loss(margins);
  const estimates = Array.from(margins, (margin, cell) =>
    STEPS.map((relativeStep) => {
      const step = relativeStep * Math.max(1, Math.abs(margin));
      const [below, above] = [loss(margins.with(cell, margin - step)), loss(margins.with(cell, margin + step))];
      return [(above - below) / (2 * step), Math.max((above - 2 * here + below) / step ** 2, 0)];
    }),
  );
  return [0, 1].map((order) => estimates.map((bySteps) => bySteps.map((estimate) => estimate[order])));
}

/**
 * Compares an objective's gradients and hessians with differences of its `loss`, and throws at the worst row if they
 * disagree. Hessians that it declares approximate need only be finite and not negative.
 */
export async function checkDerivatives(objective: Objective, check: DerivativeCheck = {}): Promise<DerivativeErrors> {
  const { targets = sampleTargets(objective), tolerance = 1e-4 } = check;
  const { name } = objective.spec;
  const loss = objective.loss?.bind(objective);
  if (!loss) throw new TypeError(`The ${name} objective has no "loss" to check its derivatives against.`);
  objective.checkTargets?.(targets, (row) => `row ${row}`);
  const intercept = objective.intercept(targets);
  const margins = Float64Array.from(
    { length: objective.outputs(targets) * targets.rows },
    (_, cell) => check.margins?.[cell] ?? intercept[Math.floor(cell / targets.rows)] + 2 * spread(cell, 2) - 1,
  );
  const analytic = await analyticDerivatives(objective, targets, margins);
  const numeric = numericDerivatives((moved) => loss(moved, targets), margins);

  const [gradient, hessian] = ["gradient", "hessian"].map((kind, order) => {
    const [given, expected] = [analytic[order], numeric[order]];
    const scale = given.reduce((largest, value) => Math.max(largest, Math.abs(value) || 0), Number.MIN_VALUE);
    const errors = given.map(
      (value, cell) => Math.min(...expected[cell].map((other) => Math.abs(value - other))) / scale,
    );
    const worst = errors.reduce((largest, error) => Math.max(largest, error));
    const cell =
      kind === "hessian" && objective.approximateHessian
        ? given.findIndex((value) => !(value >= 0 && value < Infinity))
        : errors.findIndex((error) => !(error <= tolerance) && !(error < worst));
    if (cell < 0) return worst;
    throw new Error(
      `The ${name} objective's ${kind} is ${given[cell]} at the margin ${margins[cell]} and the label ` +
        `${targets.labels[cell % targets.labels.length]}, but its loss gives ${expected[cell][0]}.`,
    );
  });
  return { gradient, hessian };
}
