"""A suite of 200 BENCH regions with two jobs, beside one core."""

from pathlib import Path

from bench.timing import Bench, on_one_core, print_table
from support.build import COMMAND, compile_program


def run(bench: Bench) -> None:
    suite = compile_program(Path(__file__).parents[1] / "programs/suite.c", bench.folder / "suite")
    times = bench.race(
        {"one": on_one_core([COMMAND, "run", suite]), "two": [COMMAND, "run", "--jobs=2", suite]}
    )
    one, two = times["one"].seconds, times["two"].seconds
    header = ["One core, s", "--jobs=2, s", "Times as fast"]
    print_table("200 BENCH regions (goal: 1.6)", header, [[one, two, one / two]])
