"""The original study's splits, which scikit-learn drew. A larger table is first cut to `mostRows` random rows."""

import numpy as np
from sklearn.model_selection import train_test_split

from bench import serve


def splits(job):
    rows = np.sort(np.random.RandomState(0).permutation(job["rows"])[: job["mostRows"]]).astype("int32")
    pairs = [train_test_split(rows, test_size=0.2, random_state=seed) for seed in job["seeds"]]
    return [{"train": np.sort(train), "test": np.sort(test)} for train, test in pairs]


serve(splits)
