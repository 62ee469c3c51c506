"""Reading tables."""

import polars as pl
from harness import WORK, api, best_of, reference_file, speed, speed_heading


def run():
    speed_heading()
    path = reference_file()
    theirs, table = best_of(lambda: pl.read_csv(path))
    clean = api("read", path)["seconds"]
    speed("Read the reference CSV", clean, "polars", theirs)

    german = WORK / "german.csv"
    dialect = {"separator": ";", "decimal_comma": True}
    table.write_csv(german, quote_style="always", **dialect)
    theirs, _ = best_of(lambda: pl.read_csv(german, schema=table.schema, **dialect))
    ours = api("read", german)["seconds"]
    work = "The same with semicolons, decimal commas and quotes"
    speed(work, ours, "polars", theirs, f"{ours / clean:.2f}x the clean file's time")
