"""What every peer script shares: the other side of src/exchange.ts, and the rules of src/measure.ts."""

import gc
import json
import re
import sys
import time
from pathlib import Path

import numpy as np

STATUS = Path("/proc/self/status")


def serve(answer):
    """Calls `answer` with the job and hands back its result. Typed arrays are flat numpy arrays here."""
    job_path, answer_path = sys.argv[1:]
    write_value(answer_path, answer(read_value(job_path)))


def read_value(path):
    def revive(item):
        return np.fromfile(f"{path}.{item['file']}", item["$array"]) if "$array" in item else item

    return json.loads(Path(path).read_bytes(), object_hook=revive)["value"]


def write_value(path, value):
    arrays = []

    def replace(item):
        if isinstance(item, np.generic):
            return item.item()
        item.tofile(f"{path}.{len(arrays)}")
        arrays.append(item)
        return {"$array": item.dtype.name, "file": len(arrays) - 1}

    Path(path).write_text(json.dumps({"value": value}, default=replace))


def as_matrix(data):
    """A boostwood matrix as a numpy array or a CSR matrix, without a copy."""
    shape = (data["rows"], data["columns"])
    if data["kind"] == "dense":
        return data["values"].reshape(shape)
    from scipy.sparse import csr_matrix

    return csr_matrix((data["values"], data["indices"], data["rowStarts"]), shape)


def measure(work, budget=1):
    """Returns the fastest run's `seconds`, the first run's `megabytes` and the last run's `result`."""
    times = []

    def timed_run():
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        return result

    risen = watch_memory()
    end = time.perf_counter() + budget
    result = timed_run()
    memory = risen()
    while times[0] <= 3 * budget and (len(times) < 2 or time.perf_counter() < end):
        result = timed_run()
    return {"seconds": min(times), **memory, "result": result}


def watch_memory():
    if not STATUS.exists():
        return dict

    def peak():
        return int(re.search(r"VmHWM:\s*(\d+)", STATUS.read_text())[1]) * 1024

    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")
    before = peak()
    return lambda: {"megabytes": (peak() - before) / 1e6}
