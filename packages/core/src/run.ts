/** One boosting run, a round at a time. */
import { predictEncoded, type LinearTerms, type ModelData } from "@boostwood/model";
import type { Block, Workspace } from "@boostwood/runtime";
import type { BoosterRun, Dataset, GradientBuffers, Learned } from "./contracts.js";
import type { Plan } from "./plan.js";
import { ScoredMargins, transpose } from "./scoring.js";
import type { Score } from "./train-options.js";

/** Rows with their current margins, outputs × rows. */
export interface ScoredSet {
  readonly name: string;
  readonly dataset: Dataset;
  readonly margins: Block;
}

function startingMargins(workspace: Workspace, base: ModelData, { features, targets }: Dataset): Block {
  const { rows, offsets } = targets;
  const block = workspace.array(Float64Array, base.intercept.length * rows);
  const margins = block.values;
  if (base.trees.length > 0 || base.linear) margins.set(transpose(predictEncoded(base, features), rows));
  else base.intercept.forEach((value, output) => margins.fill(value, output * rows, (output + 1) * rows));
  if (offsets) for (let index = 0; index < margins.length; index++) margins[index] += offsets[index];
  return block;
}

function sum(a: Float64Array | undefined, b: Float64Array | undefined): Float64Array | undefined {
  return a && b ? a.map((value, index) => value + b[index]) : (a ?? b);
}

function addTerms(earlier: LinearTerms | undefined, later: LinearTerms | undefined): LinearTerms | undefined {
  if (!earlier || !later) return earlier ?? later;
  const missing = sum(earlier.missing, later.missing);
  return { ...later, weights: sum(earlier.weights, later.weights)!, ...(missing && { missing }) };
}

function extend(base: ModelData, learned: Learned): ModelData {
  const { averaged, linear: earlierTerms, ...earlier } = base;
  const linear = addTerms(earlierTerms, learned.linear);
  // A forest stays one only while it is all of the model's trees.
  const isForest = base.trees.length === 0 ? learned.averaged : learned.trees.length === 0 && averaged;
  return {
    ...earlier,
    intercept: sum(base.intercept, learned.bias)!,
    trees: base.trees.concat(learned.trees),
    roundEnds: base.roundEnds.concat(learned.roundEnds.map((end) => base.trees.length + end)),
    ...(isForest && { averaged: true }),
    ...(linear && { linear }),
  };
}

function isFinite({ intercept, trees, linear }: ModelData): boolean {
  const arrays = [intercept, linear?.weights, ...trees.map((tree) => tree.value)];
  return arrays.every((values) => !values || values.every(Number.isFinite));
}

export class Run {
  /** The rounds that this run has done. */
  rounds = 0;

  private constructor(
    private readonly plan: Plan,
    private readonly booster: BoosterRun,
    /** The validation sets, then the training rows if they are scored. */
    readonly sets: readonly ScoredSet[],
  ) {}

  static async start(workspace: Workspace, plan: Plan): Promise<Run> {
    const { dataset, objective, base, settings, seed } = plan;
    const margins = startingMargins(workspace, base, dataset);
    const buffers: GradientBuffers = {
      workspace,
      targets: dataset.targets,
      outputs: base.intercept.length,
      margins,
      gradients: workspace.array(Float64Array, margins.length),
      hessians: workspace.array(Float64Array, margins.length),
    };
    const validation = plan.validation.map((set) => ({
      ...set,
      margins: startingMargins(workspace, base, set.dataset),
    }));
    const fillGradients = objective.start(buffers);
    const booster = await plan.booster.start({
      ...buffers,
      dataset,
      objective,
      settings,
      seed,
      firstRound: base.roundEnds.length,
      base,
      validation,
      updateGradients: async () => fillGradients(),
    });
    return new Run(
      plan,
      booster,
      plan.scoresTraining ? [...validation, { name: "training", dataset, margins }] : validation,
    );
  }

  boost(): Promise<"converged" | void> {
    return this.booster.boost(this.plan.base.roundEnds.length + this.rounds++);
  }

  /** Every metric on every set. The first is the one that early stopping watches. */
  score(): Score[] {
    const scores: Score[] = [];
    for (const { name, dataset, margins } of this.sets) {
      const scored = new ScoredMargins(
        dataset.targets,
        this.plan.base.transform,
        margins.values,
        this.plan.objective.spec,
      );
      for (const metric of this.plan.metrics)
        scores.push({ set: name, metric: metric.name, value: metric.evaluate(scored) });
    }
    return scores;
  }

  /** Cheaply marks the present state. The result builds its model, for as long as the workspace is held. */
  checkpoint(): () => ModelData {
    const { plan, rounds } = this;
    const learned = rounds > 0 ? this.booster.checkpoint() : undefined;
    return () => {
      const model = learned ? extend(plan.base, learned()) : plan.base;
      if (!isFinite(model)) {
        throw new RangeError(`Training diverged: the model is not finite. Lower "learningRate", or raise "l2".`);
      }
      return { ...model, training: { ...model.training, settings: { ...model.training.settings, rounds } } };
    };
  }
}
