"""Reading tables."""

import polars as pl
from harness import api, best_of, reference_file, speed, speed_heading


def run():
    speed_heading()
    path = reference_file()
    theirs, _ = best_of(lambda: pl.read_csv(path))
    speed("Read the reference CSV", api("read", path)["seconds"], "polars", theirs)
