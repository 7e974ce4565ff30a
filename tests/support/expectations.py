"""Checks the values that a program states for its own regions.

A comment line `NAME: KEY=N KEY=LOW..HIGH` gives them. The key `everything` stands for each metric.
"""

import re
from collections.abc import Collection
from pathlib import Path

from support.tool import Measurement, measure


def check(source: Path, program: Path, *options: str, but: Collection[str] = ()) -> None:
    check_run(source, measure(program, *options), *options, but=but)


def check_run(source: Path, run: Measurement, *options: str, but: Collection[str] = ()) -> None:
    stated = re.findall(r"\* ([\w-]+): ((?:\w+=[\d.]+ ?)+)", source.read_text())
    assert stated, f"{source} states nothing"
    assert (run.status, run.result["errors"]) == (0, []), run.log
    wrong = []
    for name, values in stated:
        region = run.regions[name]
        found = {**region["metrics"], "calls": region["calls"], "ops": region["ops"]}
        found["everything"] = max(region["metrics"].values())
        for key, low, high in re.findall(r"(\w+)=(\d+)(?:\.\.(\d+))?", values):
            if name in but or (key not in found and "--sim=none" in options):
                continue
            if not int(low) <= found[key] <= int(high or low):
                wrong.append(f"{name}: {key} is {found[key]}, not {low}{high and '..'}{high}")
    assert not wrong, f"with {options}: {wrong}"
