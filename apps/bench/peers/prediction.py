"""Trains a model in XGBoost or LightGBM, then times that library's prediction from it and its loading of it."""

import sys

import numpy as np
from bench import as_matrix, measure, serve

sys.modules["sklearn"] = None


class XGBoost:
    def __init__(self, problem, data, label, params, rounds):
        import xgboost

        types = ["c" if column in problem["categorical"] else "q" for column in range(data.shape[1])]
        objective = {"regression": "reg:squarederror", "binary": "binary:logistic", "multiclass": "multi:softprob"}
        classes = {"num_class": problem["classes"]} if problem["task"] == "multiclass" else {}
        rows = xgboost.DMatrix(data, label, feature_types=types, enable_categorical=True)
        self.booster = xgboost.train({"objective": objective[problem["task"]], "eta": 0.1, **classes, **params}, rows, rounds)
        self.file = self.booster.save_raw("ubj")
        self.load = lambda: xgboost.Booster(model_file=self.file)

    def predictor(self, data, threads):
        self.booster.set_param("nthread", threads)
        return lambda: self.booster.inplace_predict(data)


class LightGBM:
    def __init__(self, problem, data, label, params, rounds):
        import lightgbm

        classes = {"num_class": problem["classes"]} if problem["task"] == "multiclass" else {}
        rows = lightgbm.Dataset(data, label, categorical_feature=problem["categorical"] or "auto")
        self.booster = lightgbm.train({"objective": problem["task"], "verbose": -1, **classes, **params}, rows, rounds)
        text = self.booster.model_to_string()
        self.file = text.encode()
        self.load = lambda: lightgbm.Booster(model_str=text)

    def predictor(self, data, threads):
        return lambda: self.booster.predict(data, num_threads=threads)


def conversion_seconds(data, forms, budget):
    """What a Python program spends on turning its own lists or dicts into a matrix."""
    if not forms:
        return {}
    import pandas

    lists = data.tolist()
    dicts = pandas.DataFrame(data).add_prefix("f").to_dict("records")
    convert = {"arrays": lambda: np.array(lists, "float32"), "records": lambda: pandas.DataFrame(dicts).to_numpy("float32")}
    return {form: measure(convert[form], budget)["seconds"] for form in forms}


def answer(job):
    problem, budget = job["problem"], job["budget"]
    library = XGBoost if job["library"] == "XGBoost" else LightGBM
    peer = library(problem, as_matrix(problem["train"]["data"]), problem["train"]["labels"], job["params"], job["rounds"])
    test = as_matrix(problem["test"]["data"])
    runs = [measure(peer.predictor(test, threads), budget) for threads in job["threads"]]
    return {
        "file": np.frombuffer(peer.file, "uint8"),
        "seconds": [run["seconds"] for run in runs],
        "predictions": runs[0]["result"].astype("float64").ravel(),
        "conversionSeconds": conversion_seconds(test, job["forms"], budget),
        "loadSeconds": measure(peer.load, budget)["seconds"],
    }


serve(answer)
