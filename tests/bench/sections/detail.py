"""--detail=lines and --detail=stacks through the command, beside Callgrind with caches."""

from bench.timing import Bench, callgrind, print_table
from support.build import COMMAND, Word
from support.workloads import gzip, index, stencil

DETAILS = ["lines", "stacks"]


def run(bench: Bench) -> None:
    rows: list[list[str | float]] = []
    for workload in (gzip, stencil, index):
        program = workload(bench.folder, 0.5)
        ours: dict[str, list[Word]] = {
            name: [COMMAND, "run", f"--detail={name}", "--", *program] for name in DETAILS
        }
        times = bench.race({"callgrind": callgrind(*program), **ours})
        peer = times["callgrind"].seconds
        rows.append([workload.__name__, peer, *(peer / times[name].seconds for name in DETAILS)])
    header = ["Workload", "Callgrind, s", *(f"--detail={name}" for name in DETAILS)]
    print_table("Times as fast as Callgrind (goal: 2)", header, rows)
