"""What the `benchgrind` command adds to the tool's time."""

from dataclasses import replace

from bench.timing import Bench, benchgrind, print_table
from support.build import COMMAND, Word
from support.workloads import gzip, index


def run(bench: Bench) -> None:
    # Short runs show the overhead best, and need many rounds to rise above the noise.
    bench = replace(bench, rounds=5 * bench.rounds)
    programs: dict[str, list[Word]] = {"true": ["true"]}
    programs |= {load.__name__: list(load(bench.folder, 0.05)) for load in (gzip, index)}
    rows: list[list[str | float]] = []
    for name, program in programs.items():
        bench.time([COMMAND, "check", "--update", "baseline.json", "--", *program])
        times = bench.race(
            {
                "tool": benchgrind(*program),
                "run": [COMMAND, "run", "--", *program],
                "check": [COMMAND, "check", "baseline.json", "--", *program],
            }
        )
        tool = times["tool"].seconds
        rows.append([name, tool, times["run"].seconds / tool, times["check"].seconds / tool])
    header = ["Workload", "Tool, s", "run / tool", "check / tool"]
    print_table("The command beside the bare tool (goal: 1.05)", header, rows)
