"""Running libsurf, timing peers, making data, and printing rows of the results."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

BUILD = Path(sys.argv[1]).resolve()
WORK = BUILD / "work"
DATA = Path(os.environ.get("SURF_DATA", Path(__file__).resolve().parents[3] / "shared" / "data"))


def best_of(job, budget=2.0):
    """The best time of as many runs as fit in the budget, and the last result."""
    best, began = float("inf"), time.perf_counter()
    while True:
        start = time.perf_counter()
        result = job()
        best = min(best, time.perf_counter() - start)
        if time.perf_counter() - began > budget:
            return best, result


def call(name, *arguments, before=()):
    line = [*before, BUILD / "bin" / name, *arguments]
    done = subprocess.run([str(word) for word in line], capture_output=True, text=True, cwd=WORK)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


@dataclass
class Run:
    seconds: float
    megabytes: float
    report: dict


def command(name, *arguments, budget=2.0, fresh=None, before=()):
    """Times a whole command. The file `fresh` is removed, untimed, before each run."""
    meter = ("/usr/bin/time", "-f", "%M", "-o", WORK / "peak", *before)
    seconds, out = best_of_fresh(lambda: call(name, *arguments, before=meter), fresh, budget)
    megabytes = int((WORK / "peak").read_text()) / 1000
    return Run(seconds, megabytes, json.loads(out) if "--json" in arguments else {})


def best_of_fresh(job, path, budget=2.0):
    """Like best_of, without the time that the file system takes to drop the old output."""
    best, began = float("inf"), time.perf_counter()
    while True:
        if path:
            (WORK / path).unlink(missing_ok=True)
        seconds, result = best_of(job, 0)
        best = min(best, seconds)
        if time.perf_counter() - began > budget:
            return best, result


def api(*arguments):
    return json.loads(call("time-api", *arguments))


def rmse(predicted, observed):
    return float(np.sqrt(np.mean((predicted - observed) ** 2)))


def friedman(rows, inputs, seed, noise=0.1):
    """Friedman's first function of uniform inputs, which wrap round if there are under five."""
    random = np.random.default_rng(seed)
    x = random.random((rows, inputs))
    a, b, c, d, e = (x[:, i % inputs] for i in range(5))
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    return x, y + noise * random.standard_normal(rows)


def franke(rows, seed):
    """Franke's function at uniform points of the unit square."""
    x = np.random.default_rng(seed).random((rows, 2))
    u, v = 9 * x.T
    hills = np.exp(-((u - 2) ** 2 + (v - 2) ** 2) / 4) + np.exp(-((u + 1) ** 2) / 49 - (v + 1) / 10)
    knoll = np.exp(-((u - 7) ** 2 + (v - 3) ** 2) / 4)
    return x, 0.75 * hills + 0.5 * knoll - 0.2 * np.exp(-((u - 4) ** 2) - (v - 7) ** 2)


def save(name, x, y=None):
    columns = {f"x{i + 1}": x[:, i] for i in range(x.shape[1])}
    if y is not None:
        targets = y.reshape(len(y), -1)
        columns |= {f"y{j + 1}": targets[:, j] for j in range(targets.shape[1])}
    pl.DataFrame(columns).write_csv(WORK / name)
    return WORK / name


def reference_file():
    path = WORK / "reference.csv"
    return path if path.exists() else save(path.name, *friedman(1_000_000, 8, 0))


def predictions(model, data, *options):
    call("rbf-predict", model, data, "-o", "predicted.csv", *options)
    return pl.read_csv(WORK / "predicted.csv", infer_schema_length=None).to_numpy().squeeze()


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6), ("ns", 1e-9)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return "0"


def heading(*names):
    print("\n| " + " | ".join(names) + " |\n" + "|---" * len(names) + "|", flush=True)


def row(*cells):
    print("| " + " | ".join(str(cell) for cell in cells) + " |", flush=True)


def speed_heading():
    heading("Work", "libsurf", "Peer", "Its time", "Ratio", "Notes")


def speed(work, ours, peer, theirs, notes=""):
    row(work, duration(ours), peer, duration(theirs), f"{theirs / ours:.1f}x", notes)
