"""Write what scikit-learn and XGBoost score on a few rows, for the tests of the metrics.

    python make_metric_cases.py > packages/objectives/test/fixtures/metrics.json

Each set has labels, weights and margins (one output after another), and each metric's value without and with weights.
"""

import json
from functools import partial

import numpy as np
import xgboost
from scipy import special, stats
from sklearn import metrics

ROWS = 61
random = np.random.default_rng(5)
weights = np.round(0.2 + 2 * random.random(ROWS), 2)


def draw(*shape):
    """Coarse, so that some margins tie."""
    return np.round(random.normal(size=(*shape, ROWS)), 1)


def scored(transform, margins, labels, predictions, scorers, **more):
    values = {
        name: [float(score(labels.T, predictions.T, sample_weight=given)) for given in (None, weights)]
        for name, score in scorers.items()
    }
    return {"transform": transform, "margins": margins.ravel().tolist(), "labels": labels.ravel().tolist(), "values": values, **more}


def amounts():
    margins = draw()
    labels = np.round(np.exp(margins + draw() / 2), 2)
    scorers = {
        "rmse": metrics.root_mean_squared_error,
        "rmsle": metrics.root_mean_squared_log_error,
        "mae": metrics.mean_absolute_error,
        "mape": metrics.mean_absolute_percentage_error,
        "r2": metrics.r2_score,
        "pinball@0.8": partial(metrics.mean_pinball_loss, alpha=0.8),
        "expectileLoss@0.8": lambda y, p, sample_weight: np.average(np.where(y > p, 0.8, 0.2) * (y - p) ** 2, weights=sample_weight),
        "poissonDeviance": metrics.mean_poisson_deviance,
        "gammaDeviance": metrics.mean_gamma_deviance,
        "tweedieDeviance@1.3": partial(metrics.mean_tweedie_deviance, power=1.3),
    }
    yield scored({"type": "exp"}, margins, labels, np.exp(margins), scorers)
    yield scored({"type": "identity"}, np.exp(margins), labels, np.exp(margins), scorers)
    with_zeros = {name: scorers[name] for name in ["poissonDeviance", "tweedieDeviance@1.3"]}
    yield scored({"type": "exp"}, margins, np.floor(labels), np.exp(margins), with_zeros)
    two = draw(2)
    several = {name: scorers[name] for name in ["mae", "r2"]}
    yield scored({"type": "identity"}, two, np.round(two + draw(2), 1), two, several, labelColumns=2)


def classes():
    margins = draw()
    scorers = {
        "logloss": metrics.log_loss,
        "accuracy": lambda y, p, **given: metrics.accuracy_score(y, p > 0.5, **given),
        "auc": metrics.roc_auc_score,
        "prAuc": metrics.average_precision_score,
    }
    labels = (margins + draw() > 0.5).astype(int)
    yield scored({"type": "sigmoid", "scale": 2}, margins, labels, special.expit(2 * margins), scorers, classes=[0, 1])
    margins = np.round(random.normal(size=(3, ROWS)), 4)
    scorers = {
        "logloss": metrics.log_loss,
        "accuracy": lambda y, p, **given: metrics.accuracy_score(y, p.argmax(1), **given),
        "auc": partial(metrics.roc_auc_score, multi_class="ovr", average="weighted"),
        "prAuc": partial(metrics.average_precision_score, average="weighted"),
    }
    labels = (margins + draw(3)).argmax(0)
    yield scored({"type": "softmax"}, margins, labels, special.softmax(margins, 0), scorers, classes=[0, 1, 2])


def rankings():
    starts = np.array([0, 1, 9, 13, 40, ROWS])
    margins = random.permutation(ROWS) / 8
    labels = random.integers(0, 4, ROWS)
    labels[9:13] = 0

    def scorer(metric, exponential=True, recode=lambda y: y):
        def of_query(y, p):
            """A model of no rounds predicts the offsets."""
            rows = xgboost.DMatrix(np.zeros((len(y), 1)), recode(y), base_margin=p)
            params = {"objective": "rank:pairwise", "ndcg_exp_gain": exponential, "eval_metric": metric}
            return float(xgboost.train(params, rows, 0).eval(rows).split(":")[-1])

        def score(y, p, sample_weight):
            by_query = None if sample_weight is None else np.add.reduceat(sample_weight, starts[:-1]) / np.diff(starts)
            return np.average([of_query(y[start:end], p[start:end]) for start, end in zip(starts, starts[1:])], weights=by_query)

        return score

    scorers = {
        "ndcg": scorer("ndcg"),
        "ndcg@3": scorer("ndcg@3"),
        "linearNdcg@5": scorer("ndcg@5", exponential=False),
        "map": scorer("map", recode=np.sign),
        "map@3": scorer("map@3", recode=np.sign),
    }
    yield scored({"type": "identity"}, margins, labels, margins, scorers, groupStarts=starts.tolist())


def lifetimes():
    margins = draw()
    times = np.ceil(4 * np.exp(margins + draw())) / 4
    labels = np.where(random.random(ROWS) < 0.7, times, -times)
    seen = labels > 0
    ones = lambda given: np.ones(ROWS) if given is None else given

    def concordance(_, p, sample_weight):
        outlives = (times > times[:, None]) | ((times == times[:, None]) & ~seen)
        pairs = np.outer(ones(sample_weight) * seen, ones(sample_weight)) * outlives
        return np.average((np.sign(p - p[:, None]) + 1) / 2, weights=pairs)

    def cox(_, p, sample_weight):
        at_risk = (times >= times[:, None]) @ (ones(sample_weight) * p)
        return np.average(np.log(at_risk / p), weights=ones(sample_weight) * seen)

    def aft(_, p, sample_weight):
        lifetime = stats.lognorm(1, scale=p)
        return -np.average(np.where(seen, lifetime.logpdf(times), lifetime.logsf(times)), weights=sample_weight)

    yield scored({"type": "exp"}, margins, labels, np.exp(margins), {"concordance": concordance, "coxLoss": cox, "aftLoss": aft})


sets = ",\n".join(json.dumps(entry) for entry in [*amounts(), *classes(), *rankings(), *lifetimes()])
print(f'{{"weights": {json.dumps(weights.tolist())}, "sets": [\n{sets}\n]}}')
