"""Each mode beside bare Valgrind, Cachegrind and Callgrind. Also draws speed.svg in the build."""

import sys

from bench.plot import write_dot_plot
from bench.timing import (
    Bench,
    Timing,
    benchgrind,
    cachegrind,
    callgrind,
    floor,
    geometric_mean,
    on_one_core,
    print_table,
)
from support.build import BUILD
from support.workloads import WORKLOADS

# Each is the time of the first over that of the second.
RATIOS = {
    "Cachegrind / default": ("cachegrind", "default"),
    "Cachegrind / one core": ("cachegrind", "one core"),
    "Callgrind / default": ("callgrind", "default"),
    "Callgrind / `--sim=cpu`": ("callgrind", "cpu"),
    "`--sim=none` / floor": ("none", "floor"),
}


def race(bench: Bench, name: str) -> dict[str, Timing]:
    print(f"timing {name}", file=sys.stderr)
    program = WORKLOADS[name](bench.folder, 1)
    return bench.race(
        {
            "floor": floor(*program),
            "none": benchgrind("--sim=none", *program),
            "default": benchgrind(*program),
            "cachegrind": cachegrind(*program),
            "one core": on_one_core(benchgrind(*program)),
            "callgrind": callgrind(*program),
            "cpu": benchgrind("--sim=cpu", *program),
        }
    )


def run(bench: Bench) -> None:
    races = {name: race(bench, name) for name in WORKLOADS}
    ratios = {
        name: [times[a].seconds / times[b].seconds for a, b in RATIOS.values()]
        for name, times in races.items()
    }
    rows: list[list[str | float]] = []
    for name, times in races.items():
        extra = times["default"].megabytes - times["cachegrind"].megabytes
        rows.append([name, times["cachegrind"].seconds, *ratios[name], f"{extra:+.0f}"])
    means = map(geometric_mean, zip(*ratios.values(), strict=True))
    rows.append(["Geometric mean", "", *means, ""])
    header = ["Workload", "Cachegrind, s", *RATIOS, "Memory over Cachegrind's, MB"]
    print_table("Ratios of wall time", header, rows)

    series = {"default": "Benchgrind", "one core": "on one core", "cachegrind": "Cachegrind"}
    series |= {"cpu": "--sim=cpu", "callgrind": "Callgrind"}
    over_floor = {
        name: {label: times[key].seconds / times["floor"].seconds for key, label in series.items()}
        for name, times in races.items()
    }
    write_dot_plot(BUILD / "speed.svg", "Time, as a multiple of bare Valgrind's", over_floor)
