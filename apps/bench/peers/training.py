"""Times XGBoost or LightGBM from ready arrays to a trained booster, by the shortest way that each offers."""

import sys

import numpy as np
from bench import as_matrix, measure, serve

# Neither library needs scikit-learn here, and importing it takes most of a second.
sys.modules["sklearn"] = None


def xgboost_run(job, train, test):
    import xgboost

    problem, threads = job["problem"], job["threads"]
    types = ["c" if column in problem["categorical"] else "q" for column in range(train["data"].shape[1])]
    shared = {"nthread": threads, "feature_types": types, "enable_categorical": True}
    is_linear = job["params"].get("booster") == "gblinear"
    if job["params"]["objective"] == "survival:aft":
        # A censored time is negative.
        times = train.pop("label")
        train.update(label_lower_bound=abs(times), label_upper_bound=np.where(times > 0, times, np.inf))

    def prepare(rows, **like):
        return xgboost.DMatrix(**rows, **shared) if is_linear else xgboost.QuantileDMatrix(**rows, **shared, **like)

    def fit():
        binned = prepare(train)
        evals = [(prepare(test, ref=binned), "test")] if job["validate"] else []
        return xgboost.train({**job["params"], "nthread": threads}, binned, job["rounds"], evals=evals, verbose_eval=False)

    return fit, lambda booster: booster.predict(xgboost.DMatrix(test["data"], **shared))


def lightgbm_run(job, train, test):
    import lightgbm

    params = {**job["params"], "num_threads": job["threads"]}

    def fit():
        binned = lightgbm.Dataset(**train, categorical_feature=job["problem"]["categorical"] or "auto")
        sets = [binned.create_valid(**test)] if job["validate"] else []
        # Keeping the booster spares it a trip through the text format.
        return lightgbm.train(params, binned, job["rounds"], sets, keep_training_booster=True)

    return fit, lambda booster: booster.predict(test["data"])


def arguments(sample):
    weights = {"weight": sample["weights"].astype("float32")} if "weights" in sample else {}
    groups = {"group": sample["groups"]} if "groups" in sample else {}
    labels = sample["labels"].astype("float32").reshape(sample["data"]["rows"], -1).squeeze()
    return {"data": as_matrix(sample["data"]), "label": labels, **weights, **groups}


def answer(job):
    run = xgboost_run if job["library"] == "xgboost" else lightgbm_run
    fit, predict = run(job, arguments(job["problem"]["train"]), arguments(job["problem"]["test"]))
    try:
        measured = measure(fit, job["budget"])
    except Exception as error:
        # Quantised LightGBM trips over its own checks on some data. The other contenders still run.
        if "Check failed" not in str(error):
            raise
        print(f"{job['library']} failed, and is left out: {error}", file=sys.stderr)
        return None
    return {**measured, "result": predict(measured["result"]).astype("float64")}


serve(answer)
