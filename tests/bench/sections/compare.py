"""Comparing two large results, beside only parsing them."""

import json
from pathlib import Path
from typing import Any

from bench.timing import Bench, print_table
from support.build import COMMAND, Word, compile_program

PROGRAMS = Path(__file__).parents[1] / "programs"


def real_result(bench: Bench) -> dict[str, Any]:
    suite = compile_program(PROGRAMS / "suite.c", bench.folder / "suite")
    bench.time([COMMAND, "run", "--filter=sort/0", "--out=one.json", suite])
    result: dict[str, Any] = json.loads((bench.folder / "one.json").read_text())
    return result


def write_copies(path: Path, result: dict[str, Any], count: int, growth: int) -> None:
    """The result with its region `count` times over, and that region's three dearest functions."""
    region = result["regions"][0]
    functions = sorted(region["functions"], key=lambda row: list(row["counts"]))[-3:]
    metrics = region["metrics"] | {"instructions": region["metrics"]["instructions"] + growth}
    region = region | {"functions": functions, "metrics": metrics}
    regions = [region | {"name": f"sort/{i}"} for i in range(count)]
    path.write_text(json.dumps(result | {"regions": regions}))


def run(bench: Bench) -> None:
    parser = compile_program(PROGRAMS / "parse_json.c", bench.folder / "parse", "-ljansson")
    result, files = real_result(bench), ["old.json", "new.json"]
    rows: list[list[str | float]] = []
    for count in (10_000, 100_000):
        for growth, name in enumerate(files):
            write_copies(bench.folder / name, result, count, growth)
        commands: dict[str, list[Word]] = {
            "parse": [parser, *files],
            "compare": [COMMAND, "compare", *files],
        }
        times = bench.race(commands)
        parse, compare = times["parse"].seconds, times["compare"].seconds
        rows.append([f"{count:,}", parse, compare, compare / parse, times["compare"].megabytes])
    header = ["Regions", "Parsing, s", "compare, s", "Ratio", "Peak MB"]
    print_table("Comparing two results (goal: about as long as parsing)", header, rows)
