"""Runs `benchgrind time` and reads its result."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from support.build import COMMAND, Word, run

PROGRAMS = Path(__file__).parent / "programs"


@dataclass
class Timing:
    status: int
    log: str  # the program's output, and the command's complaints
    result: dict[str, Any]

    @property
    def regions(self) -> dict[str, Any]:
        return {region["name"]: region for region in self.result["regions"]}

    def messages(self, kind: str) -> list[str]:
        return [each["message"] for each in self.result["warnings"] if each["kind"] == kind]

    def in_all(self, key: str) -> dict[str, float]:
        """Each region's median, for all of its operations together."""
        return {
            name: region["per_op"][key]["median"] * (region["ops"] or region["calls"])
            for name, region in self.regions.items()
        }

    def need_counters(self) -> "Timing":
        if left_out := self.messages("counter"):
            pytest.skip(left_out[0])
        return self


def time(program: list[Word], *options: str, under: tuple[Word, ...] = (), **more: Any) -> Timing:
    """Three runs, unless the options say how to stop. Keywords go to subprocess.run."""
    runs = [] if any(each.startswith(("--runs", "--budget")) for each in options) else ["--runs=3"]
    done = run([*under, COMMAND, "time", "--format=json", *runs, *options, "--", *program], **more)
    return Timing(done.returncode, done.stderr, json.loads(done.stdout or "{}"))
