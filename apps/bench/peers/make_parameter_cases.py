"""Write the parameters that the real XGBoost and LightGBM give out, as the translators' tests read them.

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

    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text + "\n")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]))
