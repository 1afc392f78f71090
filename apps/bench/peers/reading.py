"""Times pandas from a file to a DataFrame, with its default settings."""

import os

import pandas as pd
from bench import measure, serve

FORMATS = {
    "gz": (pd.read_csv, None),
    "csv": (pd.read_csv, lambda frame, path: frame.to_csv(path, index=False)),
    "parquet": (pd.read_parquet, pd.DataFrame.to_parquet),
    "feather": (pd.read_feather, pd.DataFrame.to_feather),
    "jsonl": (lambda path: pd.read_json(path, lines=True), lambda frame, path: frame.to_json(path, orient="records", lines=True)),
}


def answer(job):
    read, write = FORMATS[job["path"].rsplit(".", 1)[1]]
    if "source" in job:
        write(pd.read_csv(job["source"]), job["path"])
    return {**measure(lambda: read(job["path"])), "result": None}


serve(answer)
# Arrow's threads sometimes abort an orderly exit.
os._exit(0)
