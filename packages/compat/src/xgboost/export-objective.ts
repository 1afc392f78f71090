import type { Json, ModelData } from "@boostwood/model";
import { range } from "../importing.js";

const text = (value: Json | undefined, fallback: Json): string => {
  const given = value ?? fallback;
  return typeof given === "string" ? given : JSON.stringify(given);
};

/** An objective with the model's output transform: the one that trained it, where XGBoost has that. */
export function exportObjective({
  transform,
  training,
  intercept,
  classes,
}: ModelData): { name: string } & Record<string, Json> {
  const spec = training.objective ?? { name: "" };
  const outputs = intercept.length;
  const weighted = { reg_loss_param: { scale_pos_weight: text(spec.scalePosWeight, 1) } };
  const given = [spec.alpha ?? []].flat();
  const levels = text(
    given.length === outputs ? given : undefined,
    range(outputs).map((k) => (k + 1) / (outputs + 1)),
  );
  const quantile = { name: "reg:quantileerror", quantile_loss_param: { quantile_alpha: levels } };
  const expectile = { name: "reg:expectileerror", expectile_loss_param: { expectile_alpha: levels } };

  switch (transform.type) {
    case "identity":
      if (spec.name === "quantile" && outputs === 1) return quantile;
      if (spec.name === "expectile" && outputs === 1) return expectile;
      if (spec.name === "absolute") return { name: "reg:absoluteerror" };
      if (spec.name === "pseudoHuber")
        return { name: "reg:pseudohubererror", pseudo_huber_param: { huber_slope: text(spec.delta, 1) } };
      if (spec.name === "squaredLog") return { name: "reg:squaredlogerror", ...weighted };
      if (spec.name === "lambdaRank") return { name: "rank:ndcg" };
      if (spec.name === "pairwise") return { name: "rank:pairwise" };
      return { name: "reg:squarederror", ...weighted };
    case "sigmoid":
      return { name: classes ? "binary:logistic" : "reg:logistic", ...weighted };
    case "softmax":
      return { name: "multi:softprob", softmax_multiclass_param: { num_class: `${outputs}` } };
    case "exp":
      if (spec.name === "gamma") return { name: "reg:gamma", ...weighted };
      if (spec.name === "tweedie")
        return { name: "reg:tweedie", tweedie_regression_param: { tweedie_variance_power: text(spec.power, 1.5) } };
      if (spec.name === "cox") return { name: "survival:cox" };
      if (spec.name === "aft") {
        const aft_loss_param = {
          aft_loss_distribution: text(spec.distribution, "normal"),
          aft_loss_distribution_scale: text(spec.scale, 1),
        };
        return { name: "survival:aft", aft_loss_param };
      }
      return { name: "count:poisson", poisson_regression_param: { max_delta_step: text(spec.maxDeltaStep, 0.7) } };
    case "step":
      return { name: "binary:hinge" };
    case "sorted":
      return quantile;
    case "cumulativeSoftplus":
      return expectile;
    default:
      throw new Error(
        `no objective there has the ${transform.type} output transform. Export to ${transform.type === "expm1" ? "" : "LightGBM or "}ONNX`,
      );
  }
}
