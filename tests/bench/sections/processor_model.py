"""--sim=cpu beside Callgrind with caches."""

from bench.timing import Bench, benchgrind, callgrind, geometric_mean, on_one_core, print_table
from support.workloads import gzip, perl, sqlite3, stencil


def run(bench: Bench) -> None:
    ratios: dict[str, list[float]] = {}
    for workload in (gzip, sqlite3, perl, stencil):
        command = workload(bench.folder, 0.3)
        model = benchgrind("--sim=cpu", *command)
        times = bench.race({"peer": callgrind(*command), "two": model, "one": on_one_core(model)})
        peer = times["peer"].seconds
        ratios[workload.__name__] = [peer / times[cores].seconds for cores in ("two", "one")]
    ratios["geometric mean"] = [geometric_mean(each) for each in zip(*ratios.values(), strict=True)]
    rows: list[list[str | float]] = [[name, *values] for name, values in ratios.items()]
    print_table("--sim=cpu, times as fast as Callgrind", ["Workload", "Two cores", "One core"], rows)
