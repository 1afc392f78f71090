export interface ParameterSet {
  readonly library: "xgboost" | "lightgbm";
  readonly name: string;
  readonly params: Readonly<Record<string, unknown>>;
  /** Large ones, then a small one. */
  readonly tables: readonly string[];
}

const setOf =
  (library: ParameterSet["library"]) =>
  (name: string, tables: string, params: ParameterSet["params"]): ParameterSet => ({
    library,
    name: `${library}-${name}`,
    params: { n_estimators: 100, ...params },
    tables: tables.split(" "),
  });
const xgboost = setOf("xgboost");
const lightgbm = setOf("lightgbm");

/** Settings of the kinds that projects use. The objective follows from the table. */
export const PARAMETER_SETS: readonly ParameterSet[] = [
  xgboost("defaults", "adult diamonds iris", {}),
  xgboost("shallow", "bank_marketing california_housing breast_cancer", {
    max_depth: 3,
    learning_rate: 0.1,
    n_estimators: 200,
  }),
  xgboost("sampled", "california_housing amazon_access wine", {
    eta: 0.05,
    n_estimators: 300,
    subsample: 0.8,
    colsample_bytree: 0.8,
  }),
  xgboost("regularised", "adult bike_sharing sonar", {
    eta: 0.1,
    max_depth: 8,
    min_child_weight: 5,
    gamma: 1,
    reg_alpha: 0.5,
    reg_lambda: 5,
  }),
  xgboost("lossguide", "letter flights breast_cancer", {
    grow_policy: "lossguide",
    max_leaves: 31,
    max_depth: 0,
    eta: 0.1,
    n_estimators: 50,
  }),
  xgboost("columns", "covertype diamonds sonar", {
    eta: 0.2,
    n_estimators: 30,
    colsample_bylevel: 0.8,
    colsample_bynode: 0.8,
    max_bin: 64,
  }),
  xgboost("imbalanced", "bank_marketing adult breast_cancer", {
    eta: 0.1,
    max_depth: 4,
    scale_pos_weight: 5,
    max_delta_step: 1,
  }),
  xgboost("dart", "california_housing adult iris", {
    booster: "dart",
    rate_drop: 0.1,
    skip_drop: 0.5,
    eta: 0.3,
    n_estimators: 60,
  }),
  xgboost("forest", "california_housing bank_marketing wine", {
    num_parallel_tree: 50,
    n_estimators: 1,
    eta: 1,
    max_depth: 8,
    subsample: 0.8,
    colsample_bynode: 0.8,
    reg_lambda: 1e-5,
  }),
  xgboost("linear", "california_housing letter wine", {
    booster: "gblinear",
    updater: "coord_descent",
    lambda: 0.01,
    alpha: 0.001,
    n_estimators: 50,
  }),

  lightgbm("defaults", "adult diamonds iris", {}),
  lightgbm("bagged", "bank_marketing california_housing breast_cancer", {
    learning_rate: 0.05,
    n_estimators: 200,
    feature_fraction: 0.9,
    bagging_fraction: 0.8,
    bagging_freq: 5,
  }),
  lightgbm("scikit-learn", "california_housing amazon_access wine", {
    max_depth: 8,
    subsample: 0.7,
    colsample_bytree: 0.7,
    min_child_samples: 30,
    reg_alpha: 0.1,
    reg_lambda: 1,
  }),
  lightgbm("large", "flights bike_sharing sonar", {
    num_leaves: 127,
    min_data_in_leaf: 50,
    learning_rate: 0.05,
    max_bin: 511,
  }),
  lightgbm("regularised", "letter adult breast_cancer", {
    n_estimators: 50,
    lambda_l1: 1,
    lambda_l2: 10,
    min_gain_to_split: 0.1,
    min_sum_hessian_in_leaf: 5,
    path_smooth: 5,
  }),
  lightgbm("goss", "covertype california_housing sonar", {
    data_sample_strategy: "goss",
    n_estimators: 30,
    lambda_l2: 1,
  }),
  lightgbm("imbalanced", "bank_marketing adult breast_cancer", { is_unbalance: true, num_leaves: 15 }),
  lightgbm("dart", "california_housing adult iris", { boosting_type: "dart", learning_rate: 0.2 }),
  lightgbm("forest", "diamonds bank_marketing wine", {
    boosting: "rf",
    num_leaves: 127,
    bagging_fraction: 0.632,
    bagging_freq: 1,
    feature_fraction: 0.7,
    n_estimators: 50,
  }),
  lightgbm("extra-trees", "california_housing adult wine", {
    extra_trees: true,
    max_bin: 63,
    cat_smooth: 20,
    cat_l2: 1,
    min_data_per_group: 50,
  }),
];
