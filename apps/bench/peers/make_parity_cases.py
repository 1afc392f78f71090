"""Write what XGBoost and LightGBM predict after a few rounds on one small table, for test/parity.

    python make_parity_cases.py > test/parity/fixtures/predictions.json

The columns have fewer distinct values than bins, so every library tries the same splits. Each case holds a peer's
parameters and the boostwood options that mean the same. Its `labels`, `weights`, `groups` and `offsets` name entries
of `columns`, and `features` names a matrix.
"""

import json
import warnings

import lightgbm
import numpy as np
import xgboost

ROWS = 400
KEPT_ROWS = 40
ROUNDS = 5

random = np.random.default_rng(3)


def eighths(values):
    """Exact in float32, which is all that the peers keep."""
    return np.round(values * 8) / 8


def fine(values):
    return np.round(values * 1024) / 1024


plain = eighths(random.normal(size=(ROWS, 4)) + [0, 1, -1, 0])
gappy = np.where(random.random(plain.shape) < [0.2, 0, 0.1, 0], np.nan, plain)
category = random.integers(0, 8, ROWS)
signal = plain[:, 0] + np.sin(2 * plain[:, 1]) + 0.5 * plain[:, 2] * plain[:, 3] + 0.3 * (category % 3)


def noisy(scale=0.5):
    return signal + scale * random.normal(size=ROWS)


time = fine(np.exp(noisy() / 2))
seen = random.random(ROWS) < 0.7
MATRICES = {"plain": plain, "gappy": gappy, "categories": np.column_stack([plain, category])}
COLUMNS = {
    "real": fine(noisy()),
    "two": np.stack([fine(noisy()), fine(plain[:, 3] - noisy())]),
    "positive": time,
    "count": random.poisson(np.exp(signal / 2)),
    "binary": (noisy(1) > 0.8).astype(int),
    "soft": fine(1 / (1 + np.exp(-noisy()))),
    "class": np.digitize(noisy(1), [-0.5, 1]),
    "grade": np.digitize(noisy(1), [0, 1, 2]),
    # Without ties, which XGBoost breaks by row order.
    "signedTime": np.where(seen, 1, -1) * (time.argsort().argsort() + 1),
    "bounds": np.stack([np.where(random.random(ROWS) < 0.1, 0, time), np.where(seen, time, 2 * time)]),
    "weight": fine(0.25 + 2 * random.random(ROWS)),
    "offset": fine(0.3 * random.normal(size=ROWS)),
    "queries": np.array([5, 12, 23, 40] * 5),
}

TREES = {"learningRate": 0.3, "maxDepth": 3, "minChildWeight": 2}
XGBOOST_TREES = {"eta": 0.3, "max_depth": 3, "min_child_weight": 2}
LIGHTGBM_TREES = {
    "learning_rate": 0.3,
    "max_depth": 3,
    "lambda_l2": 1,
    "min_sum_hessian_in_leaf": 2,
    "min_data_in_leaf": 0,
    "min_data_in_bin": 1,
    "verbosity": -1,
}
# LightGBM gives up on a column below a node where it had no gain, which a penalty can bring about.
NO_L2 = {"lambda_l2": 0}
LINEAR = {"booster": "gblinear", "learningRate": 0.5, "center": False, "imputeMissing": False, "tolerance": 0}
XGBOOST_LINEAR = {"booster": "gblinear", "updater": "coord_descent"}
XGBOOST_PAIRS = {"truncation": 32, "hessianFactor": 2}


def data_of(options):
    column = lambda role: COLUMNS.get(options.get(role))
    return MATRICES[options["features"]], column("labels").T, column("weights"), column("groups"), column("offsets")


def run_xgboost(params, options):
    features, labels, weights, groups, offsets = data_of(options)
    types = ["c" if index in options.get("categorical", []) else "q" for index in range(features.shape[1])]
    shared = {"feature_types": types, "enable_categorical": True}
    is_aft = params.get("objective") == "survival:aft"
    targets = {"label_lower_bound": labels[:, 0], "label_upper_bound": labels[:, 1]} if is_aft else {"label": labels}
    rows = xgboost.DMatrix(features, **targets, weight=weights, group=groups, base_margin=offsets, **shared)
    booster = xgboost.train({**params, "nthread": 1}, rows, ROUNDS)
    return booster.predict(xgboost.DMatrix(features, **shared))


def run_lightgbm(params, options):
    features, labels, weights, groups, offsets = data_of(options)
    categorical = options.get("categorical", "auto")
    rows = lightgbm.Dataset(features, labels, weight=weights, group=groups, init_score=offsets, categorical_feature=categorical)
    return lightgbm.train({**params, "num_threads": 1}, rows, ROUNDS).predict(features)


def case(library, run, name, params, options):
    options = {"features": "plain", "labels": "real", "objective": "squared", "rounds": ROUNDS, **options}
    predictions = [float(f"{value:.8g}") for value in run(params, options)[:KEPT_ROWS].ravel()]
    peer = f"{library.__name__} {library.__version__}"
    return {"name": name, "peer": peer, "params": params, "options": options, "predictions": predictions}


def xgb(name, params, **options):
    return case(xgboost, run_xgboost, name, {**XGBOOST_TREES, **params}, {**TREES, **options})


def lgb(name, params, **options):
    return case(lightgbm, run_lightgbm, name, {**LIGHTGBM_TREES, **params}, {**TREES, **options})


def linear(name, params, **options):
    return case(xgboost, run_xgboost, f"gblinear, {name}", {**XGBOOST_LINEAR, **params}, {**LINEAR, **options})


def spec(name, **settings):
    return {"name": name, **settings}


def xgboost_objectives():
    """Where the libraries start from different constants, both are given the same."""
    binary = {"objective": "binary:logistic"}
    yield xgb("squared", {})
    yield xgb("two targets", {}, labels="two")
    yield xgb("logistic", binary, labels="binary", objective="logistic")
    yield xgb("weighted logistic", binary, labels="binary", objective="logistic", weights="weight")
    yield xgb("soft labels", binary, labels="soft", objective="logistic")
    yield xgb("scalePosWeight", {**binary, "scale_pos_weight": 3, "base_score": 0.5},
              labels="binary", objective=spec("logistic", scalePosWeight=3), intercept=0)
    yield xgb("hinge", {"objective": "binary:hinge", "base_score": 0},
              labels="binary", objective="hinge", intercept=0, weights="weight")
    yield xgb("softmax", {"objective": "multi:softprob", "num_class": 3},
              labels="class", objective=spec("softmax", hessianFactor=2), weights="weight")
    yield xgb("poisson", {"objective": "count:poisson"}, labels="count", objective="poisson", maxDeltaStep=0.7)
    yield xgb("gamma", {"objective": "reg:gamma"}, labels="positive", objective="gamma")
    yield xgb("tweedie", {"objective": "reg:tweedie", "tweedie_variance_power": 1.3},
              labels="count", objective=spec("tweedie", power=1.3))
    yield xgb("pseudoHuber", {"objective": "reg:pseudohubererror", "huber_slope": 2, "base_score": 0},
              objective=spec("pseudoHuber", delta=2, newton=True), intercept=0)
    yield xgb("smooth absolute", {"objective": "reg:absoluteerror", "base_score": 0},
              objective=spec("absolute", smooth=True), intercept=0, weights="weight")
    yield xgb("squaredLog", {"objective": "reg:squaredlogerror", "base_score": 1},
              labels="positive", objective=spec("squaredLog", link="identity"), intercept=1)
    yield xgb("expectile", {"objective": "reg:expectileerror", "expectile_alpha": 0.8, "base_score": 0},
              objective=spec("expectile", alpha=0.8), intercept=0)
    yield xgb("cox", {"objective": "survival:cox", "base_score": 1}, labels="signedTime", objective="cox")
    for distribution in ["normal", "logistic", "extreme"]:
        noise = {"aft_loss_distribution": distribution, "aft_loss_distribution_scale": 2}
        yield xgb(f"aft, {distribution}", {"objective": "survival:aft", **noise, "base_score": 1},
                  labels="bounds", objective=spec("aft", distribution=distribution, scale=2), intercept=0)
    for ours, theirs in [("lambdaRank", "rank:ndcg"), ("pairwise", "rank:pairwise")]:
        yield xgb(ours, {"objective": theirs, "base_score": 0},
                  labels="grade", groups="queries", objective=spec(ours, **XGBOOST_PAIRS))


def lightgbm_objectives():
    classes = {"num_class": 3}
    yield lgb("squared", {}, weights="weight")
    yield lgb("square roots", {"reg_sqrt": True}, objective=spec("squared", sqrt=True))
    yield lgb("sigmoid", {"objective": "binary", "sigmoid": 1.5}, labels="binary", objective=spec("logistic", sigmoid=1.5))
    yield lgb("soft labels", {"objective": "cross_entropy"}, labels="soft", objective="logistic")
    # The two scale their class weights differently, which matters only to a penalty or a limit.
    unpenalized = {"lambda_l2": 0, "min_sum_hessian_in_leaf": 0, "max_depth": 2, "boost_from_average": False}
    yield lgb("balanced classes", {"objective": "binary", "is_unbalance": True, **unpenalized},
              labels="binary", objective="logistic", classWeights="balanced", l2=0, minChildWeight=0, maxDepth=2, intercept=0)
    yield lgb("softmax", {"objective": "multiclass", **classes},
              labels="class", objective=spec("softmax", hessianFactor="friedman"))
    yield lgb("oneVsAll", {"objective": "multiclassova", **classes, **NO_L2},
              labels="class", objective="oneVsAll", weights="weight", l2=0)
    yield lgb("absolute", {"objective": "l1"}, objective="absolute")
    yield lgb("quantile", {"objective": "quantile", "alpha": 0.75}, objective=spec("quantile", alpha=0.75))
    yield lgb("huber", {"objective": "huber", "alpha": 1.5, "boost_from_average": False},
              objective=spec("huber", delta=1.5), intercept=0)
    yield lgb("fair", {"objective": "fair", "fair_c": 2, "boost_from_average": False, **NO_L2},
              objective=spec("fair", scale=2, newton=True), intercept=0, l2=0)
    yield lgb("poisson", {"objective": "poisson"}, labels="count", objective="poisson")
    yield lgb("gamma", {"objective": "gamma"}, labels="positive", objective="gamma")
    yield lgb("tweedie", {"objective": "tweedie"}, labels="count", objective="tweedie")
    yield lgb("lambdaRank", {"objective": "lambdarank"}, labels="grade", groups="queries", objective="lambdaRank")


def tree_features():
    directions = [1, -1, 0, 1]
    groups = [[0, 1], [2, 3]]
    categories = {"features": "categories", "categorical": [4]}
    yield xgb("missing values", {}, features="gappy")
    yield lgb("missing values", {}, features="gappy")
    yield xgb("penalties", {"alpha": 2, "lambda": 5, "gamma": 3}, l1=2, l2=5, minGain=3)
    yield lgb("penalties", {"lambda_l1": 2, "lambda_l2": 5, "min_gain_to_split": 3}, l1=2, l2=5, minGain=3)
    yield xgb("leaf-wise growth", {"grow_policy": "lossguide", "max_depth": 0, "max_leaves": 9},
              growth="leafwise", maxDepth=0, maxLeaves=9)
    yield lgb("leaf-wise growth", {"max_depth": -1, "num_leaves": 9}, growth="leafwise", maxDepth=0, maxLeaves=9)
    yield lgb("minSamplesLeaf", {"min_data_in_leaf": 30}, minSamplesLeaf=30)
    yield xgb("monotone", {"monotone_constraints": "(1,-1,0,1)"}, monotone=directions, features="gappy")
    yield lgb("monotone", {"monotone_constraints": directions}, monotone=directions)
    yield xgb("interactions", {"interaction_constraints": json.dumps(groups)}, interactions=groups)
    yield lgb("interactions", {"interaction_constraints": groups}, interactions=groups)
    yield xgb("maxDeltaStep", {"max_delta_step": 1.5}, maxDeltaStep=1.5)
    yield lgb("maxDeltaStep", {"max_delta_step": 1.5}, maxDeltaStep=1.5)
    yield lgb("pathSmoothing", {"path_smooth": 15, "max_depth": 2, **NO_L2}, pathSmoothing=15, maxDepth=2, l2=0)
    yield xgb("parallel trees", {"num_parallel_tree": 3}, parallelTrees=3)
    yield xgb("one-hot categories", {"max_cat_to_onehot": 10}, maxOneHot=9, **categories)
    yield xgb("category sets", {}, categorySmoothing=1, minSamplesCategory=1, **categories)
    yield xgb("offsets", {"base_score": 0}, offsets="offset", intercept=0)
    yield lgb("offsets", {}, offsets="offset", intercept=0)
    # Dropping every earlier round takes the chance out of DART.
    drop_all = {"mode": "dart", "dropRate": 1, "skipDrop": 0, "dropSelection": "uniform"}
    for scaling in ["tree", "forest"]:
        yield xgb(f"DART, {scaling}", {"rate_drop": 1, "normalize_type": scaling}, dropScaling=scaling, **drop_all)
    yield lgb("DART", {"boosting": "dart", "drop_rate": 1, "skip_drop": 0, "uniform_drop": True, "boost_from_average": False},
              intercept=0, **drop_all)


def linear_cases():
    yield linear("squared", {})
    yield linear("full steps", {"eta": 1}, learningRate=1)
    yield linear("elastic net", {"alpha": 0.1, "lambda": 0.2}, l1=0.1, l2=0.2, weights="weight")
    yield linear("missing values", {}, features="gappy")
    yield linear("logistic", {"objective": "binary:logistic"}, labels="binary", objective="logistic", weights="weight")
    yield linear("softmax", {"objective": "multi:softprob", "num_class": 3, "base_score": 0},
                 labels="class", objective=spec("softmax", hessianFactor=2), intercept=0)
    yield linear("poisson", {"objective": "count:poisson"}, labels="count", objective="poisson")
    for selector in ["greedy", "thrifty"]:
        yield linear(selector, {"feature_selector": selector, "top_k": 2}, featureSelector=selector, topFeatures=2)


def lines(entries):
    return ",\n".join(json.dumps(entry, separators=(",", ":")).replace("NaN", "null") for entry in entries)


def named(arrays):
    return lines([name, array.tolist()] for name, array in arrays.items())


# XGBoost has deprecated its linear booster.
warnings.filterwarnings("ignore", ".*gblinear.*")
cases = [*xgboost_objectives(), *lightgbm_objectives(), *tree_features(), *linear_cases()]
print(f'{{"matrices":[\n{named(MATRICES)}\n],"columns":[\n{named(COLUMNS)}\n],"cases":[\n{lines(cases)}\n]}}')
