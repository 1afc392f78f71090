"""What `boostwood train` and `boostwood predict` do, as short scripts that read a CSV with pandas."""

import sys

import pandas as pd
from bench import serve

# Neither library needs scikit-learn here, and importing it takes most of a second.
sys.modules["sklearn"] = None


def read(job):
    frame = pd.read_csv(job["file"])
    labels = frame.pop(job["target"])
    return frame.astype({name: "category" for name in frame.select_dtypes(exclude="number")}), labels


def train(job):
    frame, labels = read(job)
    if job["task"] != "regression":
        labels = pd.factorize(labels)[0]

    if job["library"] == "xgboost":
        import xgboost

        data = xgboost.QuantileDMatrix(frame, labels, enable_categorical=True, nthread=job["threads"])
        xgboost.train({**job["params"], "nthread": job["threads"]}, data, 100).save_model(job["model"] + ".ubj")
    else:
        import lightgbm

        params = {**job["params"], "num_threads": job["threads"]}
        lightgbm.train(params, lightgbm.Dataset(frame, labels), 100, keep_training_booster=True).save_model(job["model"])


def predict(job):
    import xgboost

    frame, _ = read(job)
    yes = xgboost.Booster({"nthread": job["threads"]}, model_file=job["model"] + ".ubj").inplace_predict(frame)
    pd.DataFrame({"prediction": yes > 0.5, "p_no": 1 - yes, "p_yes": yes}).to_csv(job["output"], index=False)


serve(lambda job: {"train": train, "predict": predict}[job["command"]](job))
