"""Interpolation, and the cost of normalizing, of gradients and of many targets."""

import numpy as np
import peers
from harness import (
    api,
    best_of,
    duration,
    franke,
    friedman,
    heading,
    predictions,
    row,
    save,
    speed,
    speed_heading,
)
from networks import gaussian
from scipy.interpolate import RBFInterpolator


def thin_plate():
    (x, y), (queries, _) = franke(5_000, 0), franke(100_000, 1)
    given = "--interpolate", "--kernel", "thin_plate_spline", "--scale", "none"
    ours = api("fit", save("sites.csv", x, y), *given, "-o", "plate.surf")["seconds"]
    ours += api("predict", "plate.surf", save("queries.csv", queries))["seconds"]
    values = predictions("plate.surf", "queries.csv")
    jobs = {"NumPy, dgesv": peers.thin_plate, "SciPy": RBFInterpolator}
    for peer, fit in jobs.items():
        theirs, expected = best_of(lambda fit=fit: fit(x, y)(queries), 0)
        gap = f"values within {np.abs(values - expected).max():.0e}"
        speed("Thin-plate spline, 5,000 points and 100,000 queries", ours, peer, theirs, gap)


def cost(work, seconds, base):
    row(work, duration(seconds), duration(base), f"{seconds / base:.2f}x")


def costs():
    x, y = friedman(200_000, 8, 4)
    options = gaussian(512, 0.7071, 1e-6)
    data = save("rows.csv", x, y)
    one = api("fit", data, *options, "-o", "plain.surf")["seconds"]
    api("fit", data, *options, "--network", "normalized", "-o", "normalized.surf")
    plain = api("predict", "plain.surf", data)
    normalized = api("predict", "normalized.surf", data)
    cost("Normalized prediction, against plain", normalized["seconds"], plain["seconds"])
    cost("Value and gradient, against value", plain["gradient"], plain["seconds"])
    targets = np.sin(y[:, None] / np.linspace(3, 9, 100))
    names = ",".join(f"y{j + 1}" for j in range(100))
    many = api("fit", save("targets.csv", x, targets), *options, "--target", names)["seconds"]
    cost("Fit of 100 targets, against one", many, one)


def run():
    speed_heading()
    thin_plate()
    heading("200,000 x 8, 512 centers", "Time", "Against", "Ratio")
    costs()
