"""The libraries' side of the compat suite."""

import sys
import warnings
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
import xgboost
from bench import as_matrix, measure, serve


def write_cases(job):
    import make_interop_cases

    sys.argv[1:] = [job["folder"], str(job["seed"])]
    make_interop_cases.main()


def predictor(export):
    """Returns a function from rows to predictions, by the library that the model was exported to."""
    if export["target"] == "xgboost":
        booster = xgboost.Booster({"nthread": 1}, model_file=export["path"])
        return lambda rows: booster.predict(
            xgboost.DMatrix(rows, enable_categorical=True, nthread=1), validate_features=isinstance(rows, pd.DataFrame)
        )
    if export["target"] == "lightgbm":
        booster = lightgbm.Booster(model_file=export["path"])
        booster.dump_model()
        return lambda rows: booster.predict(rows, num_threads=1)

    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(export["path"], options)
    element = np.float64 if export["target"] == "onnx64" else np.float32
    return lambda rows: session.run(["prediction"], {"input": rows.astype(element)})[0]


def labelled_frame(codes, features):
    """Categories by label, in another order than the model's."""

    def column(values, labels):
        if labels is None:
            return values
        cells = [None if np.isnan(code) else labels[int(code)] for code in values]
        return pd.Categorical(cells, categories=labels[::-1])

    return pd.DataFrame({each["name"]: column(values, each.get("labels")) for each, values in zip(features, codes.T)})


def predict_exports(job):
    """For each export: its answers in a batch, row by row, and from a data frame where it has labels."""

    def answers(export):
        predict, rows = predictor(export), as_matrix(export["rows"])
        results = [predict(rows), np.concatenate([predict(rows[at : at + 1]) for at in range(len(rows))])]
        if export["byLabel"]:
            results.append(predict(labelled_frame(rows, export["features"])))
        return [np.ravel(result).astype(float) for result in results]

    return [answers(export) for export in job["exports"]]


def train(library, params, x, y, categorical, threads):
    """Returns the model's prediction function."""
    params = {**params, "n_jobs": threads}
    if library == "lightgbm":
        data = lightgbm.Dataset(x, y, categorical_feature=categorical)
        return lightgbm.train({**params, "verbose": -1}, data).predict

    def matrix(rows, labels=None):
        types = ["c" if column in categorical else "q" for column in range(rows.shape[1])]
        return xgboost.DMatrix(rows, labels, feature_types=types, enable_categorical=True, nthread=threads)

    rounds = params.pop("n_estimators")
    booster = xgboost.train(params, matrix(x, y), rounds)
    return lambda rows: booster.predict(matrix(rows))


def train_sets(job):
    """Sets × seeds × folds: the test predictions."""

    def run(each, problem, seed):
        params = {**each["params"], "random_state": seed}
        x, y = as_matrix(problem["train"]["data"]), problem["train"]["labels"]
        predict = train(each["library"], params, x, y, problem["categorical"], job["threads"])
        return np.ravel(predict(as_matrix(problem["test"]["data"]))).astype(float)

    return [
        [[run(each, problem, seed) for problem in folds] for seed, folds in enumerate(job["problems"])]
        for each in job["sets"]
    ]


def write_large_models(job):
    """Labels that are mostly noise keep every tree full."""
    folder, rng = Path(job["folder"]), np.random.default_rng(1)
    x = rng.normal(size=(20_000, 20))
    y = x[:, 0] * x[:, 1] + np.sin(3 * x).sum(axis=1) + rng.normal(size=len(x))
    params = {"max_depth": 8, "eta": 0.005, "colsample_bytree": 0.3, "nthread": 1}
    booster = xgboost.train(params, xgboost.DMatrix(x, y), 1000)
    booster.save_model(folder / "xgboost.json")
    booster.save_model(folder / "xgboost.ubj")
    params = {**params, "num_leaves": 256, "min_data": 1, "verbose": -1}
    lightgbm.train(params, lightgbm.Dataset(x, y), 1000).save_model(folder / "lightgbm.txt")


def time_load(job):
    library = lightgbm if job["path"].endswith(".txt") else xgboost
    return measure(lambda: library.Booster(model_file=job["path"]))["seconds"]


warnings.simplefilter("ignore")
ACTIONS = [write_cases, predict_exports, train_sets, write_large_models, time_load]
serve(lambda job: {action.__name__: action for action in ACTIONS}[job["action"]](job))
