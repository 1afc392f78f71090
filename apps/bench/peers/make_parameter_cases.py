"""Write the translators' fixtures: the parameters that XGBoost and LightGBM give out, and what they learn from some.

    python make_parameter_cases.py OUT
"""

import json
import sys
import warnings
from pathlib import Path

import lightgbm
import numpy as np
import xgboost

X = np.random.default_rng(0).normal(size=(200, 3))
REAL, CLASSES = X[:, 0] + X[:, 1] ** 2, np.digitize(X[:, 0], [-0.5, 0.5])
CONFIGS = {
    "trees": (REAL, {"eta": 0.07, "max_depth": 4, "subsample": 0.7, "monotone_constraints": "(1,0,-1)"}),
    "classes": (CLASSES, {"objective": "multi:softprob", "num_class": 3, "eval_metric": ["merror", "mlogloss"]}),
    "poisson": (CLASSES, {"objective": "count:poisson", "base_score": 2, "interaction_constraints": "[[0,1],[2]]"}),
    "quantiles": (REAL, {"objective": "reg:quantileerror", "quantile_alpha": [0.1, 0.9]}),
    "ranking": (CLASSES, {"objective": "rank:ndcg"}),
    "dart": (CLASSES > 0, {"objective": "binary:logistic", "booster": "dart", "rate_drop": 0.2}),
    "exact": (REAL, {"tree_method": "exact"}),
    "linear": (REAL, {"booster": "gblinear", "lambda": 0.1}),
}
ESTIMATORS = [
    xgboost.XGBRegressor(),
    xgboost.XGBClassifier(n_estimators=40, max_depth=3, learning_rate=np.float64(0.2)),
    xgboost.XGBRanker(),
    xgboost.XGBRFRegressor(),
    lightgbm.LGBMRegressor(),
    lightgbm.LGBMClassifier(subsample=0.5, class_weight={0: 1, 1: 3}),
]

ROUNDS, ROWS_SHOWN, GROUP_SIZE = 4, 12, 20
XGBOOST_RUNS = [
    ("amount", {}),
    ("amount", {"eta": 0.5, "max_depth": 3, "alpha": 2, "lambda": 5, "gamma": 1, "min_child_weight": 9}),
    ("amount", {"grow_policy": "lossguide", "max_leaves": 7, "max_delta_step": 0.5, "base_score": 1}),
    ("amount", {"monotone_constraints": "(-1,0,1)", "interaction_constraints": "[[0,1]]", "max_depth": 3}),
    ("amount", {"feature_types": ["q", "q", "q", "c"], "max_depth": 3}),
    ("amount", {"objective": "reg:gamma"}),
    ("amount", {"objective": "reg:tweedie", "tweedie_variance_power": 1.2}),
    ("amount", {"objective": "reg:pseudohubererror", "huber_slope": 2, "base_score": 1}),
    ("amount", {"objective": "reg:squaredlogerror", "base_score": 1}),
    ("amount", {"objective": "reg:expectileerror", "max_depth": 2, "expectile_alpha": 0.8, "base_score": 1}),
    ("amount", {"objective": "survival:cox", "base_score": 1, "max_depth": 3}),
    ("amount", {"booster": "gblinear", "updater": "coord_descent", "lambda": 0.1, "alpha": 0.05}),
    ("grade", {"objective": "count:poisson"}),
    ("grade", {"objective": "multi:softprob", "num_class": 3}),
    ("grade", {"objective": "multi:softprob", "num_class": 3, "booster": "gblinear", "updater": "coord_descent"}),
    ("grade", {"objective": "rank:ndcg", "max_depth": 2}),
    ("grade", {"objective": "rank:pairwise", "max_depth": 2}),
    ("flag", {"objective": "binary:logistic"}),
    ("flag", {"objective": "binary:logistic", "scale_pos_weight": 3, "base_score": 0.4}),
]
LIGHTGBM_RUNS = [
    ("amount", {}),
    ("amount", {"num_leaves": 5, "reg_alpha": 2, "reg_lambda": 5, "min_split_gain": 1, "subsample": 0.5}),
    ("amount", {"path_smooth": 10, "max_depth": 2, "boost_from_average": False}),
    ("amount", {"monotone_constraints": [-1, 0, 1, 0], "num_leaves": 8}),
    ("amount", {"interaction_constraints": [[0, 1], [2, 3]]}),
    ("amount", {"categorical_feature": [3], "max_cat_to_onehot": 9}),
    ("amount", {"categorical_feature": [3], "min_data_per_group": 1, "num_leaves": 3}),
    ("amount", {"reg_sqrt": True, "max_delta_step": 0.2, "num_leaves": 4}),
    ("amount", {"objective": "huber", "alpha": 0.5, "boost_from_average": False}),
    ("amount", {"objective": "l1", "num_leaves": 3}),
    ("amount", {"objective": "quantile", "alpha": 0.3, "num_leaves": 3}),
    *[
        # LightGBM estimates a leaf's rows from its hessians, so that limit is lifted where those differ.
        (target, {**params, "min_data": 0, "min_child_weight": 3, "num_leaves": 6})
        for target, params in [
            ("amount", {"objective": "fair", "fair_c": 2, "boost_from_average": False}),
            ("amount", {"objective": "gamma"}),
            ("amount", {"objective": "tweedie"}),
            ("grade", {"objective": "poisson"}),
            ("grade", {"objective": "multiclass", "num_class": 3}),
            ("grade", {"objective": "multiclassova", "num_class": 3}),
            ("grade", {"objective": "lambdarank"}),
            ("flag", {"objective": "binary", "sigmoid": 0.7}),
            ("flag", {"objective": "binary", "is_unbalance": True, "boost_from_average": False}),
            ("flag", {"objective": "cross_entropy"}),
        ]
    ],
]


def training_runs():
    """Columns of few values have the same bins in every library, so the same settings must give the same model."""
    rng = np.random.default_rng(1)
    x = rng.integers(1, 9, size=(400, 4))
    amount = np.exp((x[:, 0] * x[:, 1] / 30 + np.sin(x[:, 2]) + np.cos(x[:, 3] * 5) + rng.normal(size=len(x))) / 3)
    targets = {"amount": amount.round(5), "grade": np.digitize(amount, [1.1, 1.7]), "flag": (amount > 1.5) * 1}

    def run(library, target, params):
        groups = [GROUP_SIZE] * (len(x) // GROUP_SIZE) if "rank" in params.get("objective", "") else None
        if library == "xgboost":
            types = params.get("feature_types")
            data = xgboost.DMatrix(x, targets[target], group=groups, feature_types=types, enable_categorical=True)
            predictions = xgboost.train({**params, "nthread": 1}, data, ROUNDS).predict(data)
        else:
            categorical = params.get("categorical_feature", "auto")
            data = lightgbm.Dataset(x, targets[target], group=groups, categorical_feature=categorical)
            predictions = lightgbm.train({**params, "verbose": -1, "nthread": 1}, data, ROUNDS).predict(x)
        shown = predictions[:ROWS_SHOWN].astype(float).round(7).tolist()
        params = {**params, "n_estimators": ROUNDS}
        return {"library": library, "target": target, "params": params, "groups": groups, "predictions": shown}

    runs = [run("xgboost", *each) for each in XGBOOST_RUNS] + [run("lightgbm", *each) for each in LIGHTGBM_RUNS]
    versions = {"xgboost": xgboost.__version__, "lightgbm": lightgbm.__version__}
    labels = {name: values.tolist() for name, values in targets.items()}
    return {"versions": versions, "rows": x.tolist(), "targets": labels, "runs": runs}


def main(folder):
    files = {f"{type(estimator).__name__}.txt": repr(estimator.get_params()) for estimator in ESTIMATORS}
    for name, (labels, params) in CONFIGS.items():
        config = json.loads(xgboost.train(params, xgboost.DMatrix(X, labels), 7).save_config())
        # Kilobytes of the random generator's state.
        config["learner"]["generic_param"]["rng_state"] = "0"
        files[f"config-{name}.json"] = json.dumps(config)
    aliases = lightgbm.basic._ConfigAliases._get_all_param_aliases()
    files["lightgbm-aliases.json"] = json.dumps(aliases)
    model = lightgbm.train({"verbose": -1}, lightgbm.Dataset(X, REAL)).model_to_string()
    files["lightgbm-defaults.txt"] = model.split("\nparameters:\n")[1].split("end of parameters")[0].strip()
    files["training.json"] = json.dumps(training_runs(), separators=(",", ":"))

    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text + "\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]))
