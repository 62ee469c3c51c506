"""Sizes, kernels and layers that nothing was tuned on, each beside the fastest peer."""

import numpy as np
import peers
from harness import (
    api,
    best_of,
    command,
    duration,
    friedman,
    heading,
    row,
    save,
    speed,
    speed_heading,
)
from networks import gaussian
from scipy.interpolate import RBFInterpolator
from threadpoolctl import threadpool_limits

SIZES = (
    (10, 2, 1, 4),
    (300, 1, 1, 20),
    (3_000, 500, 1, 100),
    (30_000, 3, 1, 1_500),
    (30_000, 40, 100, 200),
    (300_000, 1, 1, 30),
    (300_000, 20, 10, 100),
    (3_000_000, 2, 1, 50),
)
KERNELS = "linear", "cubic", "quintic", "multiquadric", "inverse_quadratic", "gaussian"


def one_size(rows, inputs, targets, centers, threads=2):
    x, y = friedman(rows, inputs, 6)
    y = np.sin(y[:, None] / np.linspace(9, 3, targets))
    epsilon = centers ** (1 / inputs) / np.sqrt(inputs)
    names = ",".join(f"y{j + 1}" for j in range(targets))
    options = *gaussian(centers, epsilon, 1e-4), "--target", names, "--threads", threads
    ours = api("fit", save("sweep.csv", x, y), *options, "-o", "sweep.surf")["seconds"]
    with threadpool_limits(threads):
        theirs, network = best_of(lambda: peers.fit_arrays(x, y, centers, epsilon**2, 1e-4), 1)
    size = f"{rows:,} x {inputs}, {targets} out, {centers:,} centers"
    speed(f"Fit {size}" + ", one thread" * (threads == 1), ours, "faiss, NumPy", theirs)
    if threads > 1:
        theirs, _ = best_of(lambda: peers.predict(x, *network, epsilon**2), 1)
        speed(
            "Predict those", api("predict", "sweep.surf", "sweep.csv")["seconds"], "NumPy", theirs
        )


def one_kernel(kernel):
    (x, y), (queries, _) = friedman(1_500, 5, 7), friedman(20_000, 5, 8)
    given = "--smoothing", 0.01, "--kernel", kernel, "--epsilon", 1
    ours = api("fit", save("sweep.csv", x, y), *given, "-o", "sweep.surf")["seconds"]
    ours += api("predict", "sweep.surf", save("queries.csv", queries))["seconds"]
    theirs, _ = best_of(lambda: RBFInterpolator(x, y, None, 0.01, kernel, 1)(queries), 1)
    speed(f"Smooth 1,500 x 5 and predict 20,000, {kernel}", ours, "SciPy", theirs)


def layers():
    """No peer has these, so each stands beside plain Gaussian units."""
    heading("100,000 x 8, 64 units", "Fit", "Predict", "With gradient")
    data = save("sweep.csv", *friedman(100_000, 8, 9))
    fixed = "--epsilon 0.7 --ridge 1e-6 --kernel"
    networks = "normalized", "local-linear", "normalized-local-linear"
    kinds = [f"{fixed} {kernel}" for kernel in ("gaussian", "matern52", "wendland")]
    kinds += [f"{fixed} matern12 --distance manhattan"]
    kinds += [f"{fixed} gaussian --network {network}" for network in networks]
    for kind in [*kinds, "--network sigmoid", "--network mixed"]:
        fit = api("fit", data, "--centers", 64, *kind.split(), "-o", "sweep.surf")["seconds"]
        times = api("predict", "sweep.surf", data)
        cells = fit, times["seconds"], times["gradient"]
        row(f"`{kind.removeprefix(fixed).split()[-1]}`", *map(duration, cells))


def tiny_jobs():
    heading("Ten rows, with start-up", "Time")
    data = save("sweep.csv", *friedman(10, 2, 1))
    jobs = (
        ("rbf-fit", data, "-o", "sweep.surf"),
        ("rbf-predict", "sweep.surf", data),
        ("supertorus",),
    )
    for job in jobs:
        row(f"`{job[0]}`", duration(command(*job, budget=0.5).seconds))


def run():
    speed_heading()
    for size in SIZES:
        one_size(*size)
    one_size(100_000, 8, 1, 256, threads=1)
    for kernel in KERNELS:
        one_kernel(kernel)
    layers()
    tiny_jobs()
