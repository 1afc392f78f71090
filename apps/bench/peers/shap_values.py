"""Trains a peer's model, then times its SHAP values on one thread."""

import numpy as np
from bench import as_matrix, measure, serve


def xgboost_model(job, data, labels):
    import xgboost

    types = ["c" if column in job["categorical"] else "q" for column in range(data.shape[1])]
    columns = {"feature_types": types, "enable_categorical": True}
    shape = {"max_depth": job["maxDepth"], "max_leaves": job["maxLeaves"]}
    growth = "depthwise" if job["maxDepth"] else "lossguide"
    objective = "reg:squarederror" if job["task"] == "regression" else "binary:logistic"
    params = {"objective": objective, "eta": 0.1, "grow_policy": growth, "nthread": 1, **shape}
    model = xgboost.train(params, xgboost.DMatrix(data, labels, **columns), job["rounds"])

    def explain(rows):
        return model.predict(xgboost.DMatrix(rows, nthread=1, **columns), pred_contribs=True)

    return model.save_raw("ubj"), explain


def lightgbm_model(job, data, labels):
    import lightgbm

    shape = {"max_depth": job["maxDepth"], "num_leaves": job["maxLeaves"]}
    rows = lightgbm.Dataset(data, labels, categorical_feature=job["categorical"])
    model = lightgbm.train({"objective": job["task"], "verbose": -1, "num_threads": 1, **shape}, rows, job["rounds"])
    return model.model_to_string().encode(), lambda rows: model.predict(rows, pred_contrib=True, num_threads=1)


def answer(job):
    train = xgboost_model if job["library"] == "xgboost" else lightgbm_model
    file, explain = train(job, as_matrix(job["train"]["data"]), job["train"]["labels"])
    rows = as_matrix(job["explained"])
    batch = measure(lambda: explain(rows), 0.4)
    return {
        "file": np.frombuffer(file, np.uint8),
        "seconds": batch["seconds"],
        "values": batch["result"].astype(np.float64),
        "oneRowSeconds": measure(lambda: explain(rows[:1]), 0.2)["seconds"],
    }


serve(answer)
