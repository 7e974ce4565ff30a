"""Peak memory when a run is ten times as long."""

from bench.timing import Bench, benchgrind, print_table
from support.workloads import gzip, index, stencil


def run(bench: Bench) -> None:
    rows: list[list[str | float]] = []
    for workload in (gzip, stencil, index):
        short, long = (
            bench.time(benchgrind(*workload(bench.folder, scale))).megabytes for scale in (0.5, 5)
        )
        rows.append([workload.__name__, short, long, long / short])
    print_table("Peak memory, MB", ["Workload", "Short run", "Ten times as long", "Ratio"], rows)
