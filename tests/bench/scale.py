"""Streaming, thousands of centers, patches and MPI, each at one and at ten times the size."""

import os

import numpy as np
import peers
import polars as pl
from harness import (
    BUILD,
    WORK,
    api,
    best_of,
    call,
    command,
    duration,
    franke,
    friedman,
    heading,
    predictions,
    reference_file,
    rmse,
    row,
    save,
    speed,
    speed_heading,
)
from networks import EPSILON, gaussian
from scipy.interpolate import RBFInterpolator

PLATE = "--interpolate", "--kernel", "thin_plate_spline"


def tenfold_file():
    path = WORK / "tenfold.csv"
    if not path.exists():
        header, rows = reference_file().read_bytes().split(b"\n", 1)
        with path.open("wb") as file:
            file.writelines([header + b"\n"] + [rows] * 10)
    return path


def growth(work, small, large, *arguments, before=()):
    name, *rest = arguments
    runs = [command(name, *rest, path, budget=0, before=before) for path in (small, large)]
    cells = (f"{duration(run.seconds)}, {run.megabytes:.0f} MB" for run in runs)
    row(work, *cells, f"{runs[1].seconds / runs[0].seconds:.1f}x")
    return runs


def sizes():
    heading("Command", "One size", "Ten times", "Time")
    files = reference_file(), tenfold_file()
    fit = *gaussian(512, EPSILON, 1e-8), "--memory", "100M", "-o", "512.surf"
    growth("Reference fit, `--memory 100M`", *files, "rbf-fit", *fit)
    growth("Predicting those rows", *files, "rbf-predict", "512.surf", "-o", "/dev/null")
    if (BUILD / "bin" / "rbf-fit-mpi").exists():
        os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
        ranks = "mpirun", "-n", 2
        growth("That fit on two ranks of one thread", *files, "rbf-fit-mpi", *fit, before=ranks)
    sites = save("tenth.csv", *franke(100_000, 0)), save("sites.csv", *franke(1_000_000, 0))
    growth("Interpolating 100,000 points", *sites, "rbf-fit", *PLATE, "-o", "patches.surf")
    tenth = save("tenth.csv", *friedman(100_000, 8, 0))
    many = *gaussian(4096, EPSILON, 1e-6), "-o", "4096.surf"
    return growth("4,096 centers on 100,000 rows", tenth, files[0], "rbf-fit", *many)[1].seconds


def many_centers(ours):
    """The peer's weights on our centers are the exact solution, and it is timed on them."""
    table = pl.read_csv(reference_file()).to_numpy(order="c")
    x, y = table[:, :-1], table[:, -1]
    centers = peers.read_array(WORK / "4096.surf", "centers")
    clustering, _ = best_of(lambda: peers.faiss_centers(x, 4096), 0)
    solving, weights = best_of(lambda: peers.blocked_weights(x, y, centers, EPSILON**2, 1e-6), 0)
    new, _ = friedman(20_000, 8, 1)
    exact = peers.predict(new, centers, weights, EPSILON**2)
    gap = np.abs(predictions("4096.surf", save("new.csv", new)) - exact).max() / y.std()
    notes = f"within {gap:.0e} of the spread"
    speed("Reference fit with 4,096 centers", ours, "faiss, NumPy", clustering + solving, notes)


def million_points():
    (x, y), (queries, truth) = franke(1_000_000, 0), franke(1_000_000, 1)
    ours = api("fit", "sites.csv", *PLATE)["seconds"]
    ours += api("predict", "patches.surf", save("queries.csv", queries))["seconds"]
    theirs, values = best_of(lambda: RBFInterpolator(x, y, neighbors=50)(queries), 0)
    errors = [rmse(predictions("patches.surf", "queries.csv"), truth), rmse(values, truth)]
    call("rbf-fit", "sites.csv", "--interpolate", "-o", "patches.surf")
    errors.append(rmse(predictions("patches.surf", "queries.csv"), truth))
    notes = "RMSE {:.1e} against {:.1e}; {:.1e} with the kernel left out".format(*errors)
    speed("Thin-plate, a million points and queries", ours, "SciPy, 50 neighbours", theirs, notes)


def run():
    seconds = sizes()
    speed_heading()
    million_points()
    many_centers(seconds)
