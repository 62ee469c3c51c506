"""Times libsurf beside its peers, in one run. Usage: main.py BUILD [GROUP...]"""

import importlib
import sys

from harness import WORK, call
from threadpoolctl import threadpool_info

GROUPS = (
    "networks",
    "family",
    "sweep",
    "scale",
    "tables",
    "shapes",
    "clouds",
    "relatives",
    "accuracy",
)


def main():
    groups = sys.argv[2:] or GROUPS
    if not set(groups) <= set(GROUPS):
        sys.exit(f"The groups are {', '.join(GROUPS)}.")
    WORK.mkdir(exist_ok=True)
    print(call("rbf-fit", "--version"), end="")
    for pool in threadpool_info():
        if pool["user_api"] == "blas":
            print("peers' BLAS: {version} {architecture}, {num_threads} threads".format(**pool))
    for group in groups:
        importlib.import_module(group).run()


main()
