"""Fits a library's scikit-learn estimator at its defaults, told only the threads and which columns are categories."""

import time

import pandas as pd

from bench import as_matrix, serve


def estimator(library, problem, threads):
    kind = "Regressor" if problem["task"] == "regression" else "Classifier"
    if library == "catboost":
        import catboost

        quiet = {"verbose": 0, "allow_writing_files": False}
        names = [f"f{column}" for column in problem["categorical"]]
        return getattr(catboost, "CatBoost" + kind)(cat_features=names, thread_count=threads, **quiet)
    if library == "xgboost":
        import xgboost

        return getattr(xgboost, "XGB" + kind)(enable_categorical=True, n_jobs=threads)
    import lightgbm

    return getattr(lightgbm, "LGBM" + kind)(verbose=-1, n_jobs=threads)


def frames(library, problem):
    """The training and test rows, with categories in the form that the library takes."""
    parts = [pd.DataFrame(as_matrix(problem[part]["data"])).add_prefix("f") for part in ("train", "test")]
    whole = pd.concat(parts, ignore_index=True)
    for column in problem["categorical"]:
        codes = whole[f"f{column}"].astype("Int64")
        whole[f"f{column}"] = codes.fillna(-1).astype(int) if library == "catboost" else pd.Categorical(codes)
    return whole[: len(parts[0])], whole[len(parts[0]) :]


def fit_and_predict(library, problem, threads):
    train, test = frames(library, problem)
    is_regression = problem["task"] == "regression"
    labels = problem["train"]["labels"].astype(float if is_regression else int)
    model = estimator(library, problem, threads)
    start = time.perf_counter()
    model.fit(train, labels)
    seconds = time.perf_counter() - start
    predictions = model.predict(test) if is_regression else model.predict_proba(test)
    return {"seconds": seconds, "predictions": predictions.astype("float64").ravel()}


serve(lambda job: [fit_and_predict(job["library"], problem, job["threads"]) for problem in job["problems"]])
