"""`benchgrind time`: against known latencies, Google Benchmark, and itself."""

import json
import statistics
import time
from pathlib import Path
from typing import Any

from bench.timing import Bench, print_table
from support import build

SOURCES = Path(__file__).parents[1] / "timed"
COMPARISONS = 20

Row = list[str | float]


def timed(program: Path, name: str = "native.json") -> Any:
    out = program.parent / name
    build.run([build.COMMAND, "time", "--out", out, "--", program], check=True)
    return json.loads(out.read_text())


def medians(result: Any, key: str) -> dict[str, float]:
    return {region["name"]: region["per_op"][key]["median"] for region in result["regions"]}


def chains(bench: Bench) -> None:
    result = timed(build.compile_program(SOURCES / "chains.c", bench.folder / "chains"))
    rows: list[Row] = [
        [region["name"], *(float(region["per_op"]["cycles"][key]) for key in ("median", "min"))]
        for region in result["regions"]
    ]
    print_table("Cycles for a 3-cycle multiplication", ["Chain", "Median", "Minimum"], rows)


def beside_google_benchmark(bench: Bench, program: Path) -> None:
    flags = ["-DPEER", "-lbenchmark"]
    peer = build.compile_program(
        SOURCES / "bodies.cc", bench.folder / "peer", *flags, compiler="g++"
    )
    rounds: dict[str, list[dict[str, float]]] = {"ours": [], "peer": []}
    for _ in range(bench.rounds):
        start = time.perf_counter()
        ours = medians(timed(program), "wall_ns")
        middle = time.perf_counter()
        found = json.loads(build.run([peer, "--benchmark_format=json"], check=True).stdout)
        theirs = {each["name"]: each["real_time"] for each in found["benchmarks"]}
        rounds["ours"].append({**ours, "whole command, s": middle - start})
        rounds["peer"].append({**theirs, "whole command, s": time.perf_counter() - middle})
    rows: list[Row] = []
    for name in rounds["ours"][0]:
        sides = [[each[name] for each in side] for side in rounds.values()]
        ratio = statistics.median(sides[0]) / statistics.median(sides[1])
        rows.append([name, *(f"{min(side):.1f} to {max(side):.1f}" for side in sides), ratio])
    header = ["Body, ns", "benchgrind time", "Google Benchmark", "Ratio of medians"]
    print_table(f"Small bodies, over {bench.rounds} rounds", header, rows)


def against_itself(bench: Bench, program: Path) -> None:
    changes = 0
    timed(program, "0.json")
    for number in range(1, COMPARISONS + 1):
        timed(program, f"{number}.json")
        files = [bench.folder / f"{each}.json" for each in (number - 1, number)]
        text = build.run([build.COMMAND, "compare", *files]).stdout
        lines = [line for line in text.splitlines() if "Wall time:" in line]
        assert lines, text
        changes += any("no significant change" not in line for line in lines)
    header = ["Comparisons", "With a change in any region"]
    print_table("One binary against itself", header, [[str(COMPARISONS), str(changes)]])


def idle_markers(bench: Bench) -> None:
    program = build.compile_program(SOURCES / "idle.c", bench.folder / "idle")
    cycles = min(float(build.run([program], check=True).stdout) for _ in range(bench.rounds))
    print_table("A marker outside the tool and the timer", ["Cycles"], [[cycles]])


def run(bench: Bench) -> None:
    bodies = build.compile_program(SOURCES / "bodies.cc", bench.folder / "bodies", compiler="g++")
    idle_markers(bench)
    chains(bench)
    beside_google_benchmark(bench, bodies)
    against_itself(bench, bodies)
