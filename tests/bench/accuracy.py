"""The default fit on public regression sets, over five splits."""

import numpy as np
import peers
import polars as pl
from harness import DATA, best_of, command, duration, heading, rmse, row, save

SETS = ("yacht", "energy", "concrete", "wine_red", "kin8nm", "power", "protein")


def splits(name):
    table = pl.read_csv(DATA / "regression" / f"{name}.csv", infer_schema_length=None).to_numpy()
    listed = (DATA / "regression" / "splits" / f"{name}.test_rows.txt").read_text()
    for line in listed.splitlines():
        held = np.isin(np.arange(len(table)), np.array(line.replace(",", " ").split(), dtype=int))
        yield table[~held, :-1], table[~held, -1], table[held, :-1], table[held, -1]


def one_split(x, y, new_x, new_y):
    files = save("train.csv", x, y), "--test", save("test.csv", new_x, new_y)
    ours = command("rbf-fit", *files, "--json", budget=0)
    seconds, predictor = best_of(lambda: peers.rbf_pipeline(x, y), 0)
    errors = ours.report["test_rmse"], ours.report["validation_rmse"]
    return *errors, ours.seconds, rmse(predictor(new_x), new_y), seconds


def run():
    if not DATA.exists():
        print(f"\nSkipped the accuracy table: there is no {DATA}; set SURF_DATA.")
        return
    heading("Set", "Test RMSE", "validation_rmse", "Time", "RBF pipeline", "Its time", "Ratio")
    for name in SETS:
        test, told, time, peer, peer_time = np.mean([one_split(*s) for s in splits(name)], axis=0)
        cells = f"{test:.3g}", f"{told:.3g}", duration(time), f"{peer:.3g}", duration(peer_time)
        row(name, *cells, f"{test / peer:.2f}")
