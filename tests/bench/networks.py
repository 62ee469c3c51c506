"""Fitting and predicting with a given Gaussian network."""

import numpy as np
import peers
import polars as pl
from harness import (
    WORK,
    api,
    best_of,
    command,
    friedman,
    predictions,
    reference_file,
    rmse,
    save,
    speed,
    speed_heading,
)
from sklearn.metrics.pairwise import rbf_kernel

EPSILON = 0.7071


def gaussian(centers, epsilon, ridge):
    given = f"--centers {centers} --kernel gaussian --epsilon {epsilon} --ridge {ridge}"
    return [*given.split(), "--degree", 0, "--scale", "none"]


def errors(model, network, gamma, inputs):
    x, y = friedman(20_000, inputs, 1)
    ours = rmse(predictions(model, save("new.csv", x)), y)
    return f"RMSE on new rows {ours:.4g} against {rmse(peers.predict(x, *network, gamma), y):.4g}"


def reference_fit():
    path = reference_file()
    ours = command("rbf-fit", path, *gaussian(512, EPSILON, 1e-8), "-o", "512.surf", budget=6)
    theirs, network = best_of(lambda: peers.fit_file(path, 512, EPSILON**2, 1e-8))
    notes = f"{errors('512.surf', network, EPSILON**2, 8)}; {ours.megabytes:.0f} MB"
    speed("Reference fit, whole command", ours.seconds, "polars, faiss, NumPy", theirs, notes)
    default = command("rbf-fit", path, "-o", "default.surf", budget=0)
    x, y = friedman(20_000, 8, 1, noise=0)
    error = rmse(predictions("default.surf", save("new.csv", x)), y)
    notes = f"RMSE {error:.2g} against the noise-free function"
    speed("The same data with no options", default.seconds, "that reference fit", theirs, notes)
    return network


def prediction(network):
    path = reference_file()
    x = pl.read_csv(path).to_numpy(order="c")[:, :-1]
    ours = api("predict", "512.surf", path)
    theirs, _ = best_of(lambda: peers.predict(x, *network, EPSILON**2))
    speed("Predict 1,000,000 rows, 512 centers", ours["seconds"], "NumPy", theirs)
    centers, weights = network
    theirs, _ = best_of(lambda: rbf_kernel(x[:1], centers, gamma=0.5) @ weights[:-1], 0.5)
    speed("Predict one row, 512 centers", ours["one_row"], "scikit-learn", theirs)

    def from_file():
        rows = pl.read_csv(path).to_numpy(order="c")[:, :-1]
        out = peers.predict(rows, x[:2000], np.ones(2001), EPSILON**2, 128)
        pl.DataFrame({"y": out}).write_csv(WORK / "peer.csv")

    small = save("small.csv", *friedman(10_000, 8, 2))
    command("rbf-fit", small, *gaussian(2000, EPSILON, 1e-6), "-o", "2000.surf", budget=0)
    ours = command("rbf-predict", "2000.surf", path, "-o", "out.csv", fresh="out.csv")
    theirs, _ = best_of(from_file)
    speed("The million on 2,000 centers, whole command", ours.seconds, "polars, NumPy", theirs)


def smaller_fit(rows, inputs, centers):
    x, y = friedman(rows, inputs, 3)
    epsilon = 2 / np.sqrt(inputs)
    ours = api("fit", save("small.csv", x, y), *gaussian(centers, epsilon, 1e-6), "-o", "s.surf")
    fits = {"faiss, NumPy": peers.fit_arrays, "scikit-learn": peers.fit_scikit}
    times = {n: best_of(lambda f=f: f(x, y, centers, epsilon**2, 1e-6), 1) for n, f in fits.items()}
    peer = min(times, key=lambda name: times[name][0])
    notes = errors("s.surf", times[peer][1], epsilon**2, inputs)
    work = f"Fit {rows:,} x {inputs}, {centers} centers"
    speed(work, ours["seconds"], peer, times[peer][0], notes)


def run():
    speed_heading()
    prediction(reference_fit())
    for size in ((1_000, 4, 64), (20_000, 16, 256), (50_000, 128, 256)):
        smaller_fit(*size)
