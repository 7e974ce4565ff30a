"""Valgrind's own tools, as independent sources of the right numbers."""

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from support.build import Word, run, valgrind_command, valgrind_environment

# Valgrind would add LD_PRELOAD last, next to the kernel's random bytes. The loader reads a few
# bytes past its end and indexes a table with them, which shows in a very small cache.
ENVIRONMENT = {"LD_PRELOAD": "", **valgrind_environment()}

CACHEGRIND_EVENTS = {
    "Ir": "instructions",
    "Dr": "data_reads",
    "Dw": "data_writes",
    "I1mr": "i1_misses",
    "D1mr": "d1_read_misses",
    "D1mw": "d1_write_misses",
    "ILmr": "ll_instruction_misses",
    "DLmr": "ll_read_misses",
    "DLmw": "ll_write_misses",
}


def output_of(tool: str, program: Sequence[Word], *options: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "out")
        words = [f"--{tool}-out-file={path}", "--vex-guest-chase=no", *options, *program]
        done = run(valgrind_command(tool, *words), env=ENVIRONMENT)
        assert done.returncode == 0, done.stderr
        return path.read_text(errors="replace")


def totals(profile: str) -> dict[str, int]:
    """Of a file in Cachegrind's or Callgrind's format, by event."""
    events = re.findall(r"^events: (.*)", profile, re.M)[0].split()
    counts = re.findall(r"^summary: (.*)", profile, re.M)[0].split()
    return dict.fromkeys(events, 0) | dict(zip(events, map(int, counts), strict=False))


def cachegrind(program: Sequence[Word], *geometry: str) -> dict[str, int]:
    found = totals(output_of("cachegrind", program, "--cache-sim=yes", *geometry))
    return {key: found[event] for event, key in CACHEGRIND_EVENTS.items()}


def callgrind_bus_events(program: Sequence[Word]) -> int:
    return totals(output_of("callgrind", program, "--collect-bus=yes"))["Ge"]


def dhat(program: Sequence[Word]) -> dict[str, int]:
    points = json.loads(output_of("dhat", program))["pps"]
    keys = {"allocations": "tbk", "allocated_bytes": "tb", "peak_heap_bytes": "gb"}
    return {key: sum(point[field] for point in points) for key, field in keys.items()}
