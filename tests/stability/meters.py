"""Measures a program's regions and total with Benchgrind or with Callgrind."""

import re
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from stability.ways import Launch, Way, again
from support.build import Word, run, valgrind_command, valgrind_environment
from support.tool import measure

TOTAL = "(total)"

Metrics = dict[str, int]
Reading = dict[str, Metrics]  # by region
Meter = Callable[[Launch], Reading]


def benchgrind(launch: Launch) -> Reading:
    environment = valgrind_environment(**launch.variables)
    done = measure(launch.command, *launch.valgrind_options, env=environment, **launch.popen)
    assert done.status == 0, done.log
    total = {TOTAL: done.total} if "total" in done.result else {}
    return {name: done.metrics(name) for name in done.regions} | total


def estimate(events: dict[str, int]) -> Metrics:
    """Benchgrind's default formula, over Callgrind's events."""
    accesses = events["Ir"] + events["Dr"] + events["Dw"]
    l1_misses = events["I1mr"] + events["D1mr"] + events["D1mw"]
    ram = events["ILmr"] + events["DLmr"] + events["DLmw"]
    cycles = accesses - l1_misses + 5 * (l1_misses - ram) + 35 * ram + 20 * events["Ge"]
    return {"instructions": events["Ir"], "estimated_cycles": cycles}


def read_dump(text: str) -> tuple[str, Metrics]:
    def field(name: str) -> str:
        match = re.search(rf"^{name}(.*)$", text, re.M)
        return match[1] if match else ""

    events = dict.fromkeys(field("events: ").split(), 0)
    events.update(zip(list(events), map(int, field("summary: ").split()), strict=False))
    return field("desc: Trigger: Client Request: ") or TOTAL, estimate(events)


def callgrind(launch: Launch) -> Reading:
    """The program must have been built with the header in programs/callgrind."""
    caches = ["--cache-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"]
    out = f"--callgrind-out-file={launch.folder}/dump"
    command = valgrind_command("callgrind", *caches, "--collect-bus=yes", out, *launch.command)
    done = run(command, env=valgrind_environment(**launch.variables), **launch.popen)
    assert done.returncode == 0, done.stderr
    dumps = launch.folder.glob("dump*")
    reading = dict(read_dump(dump.read_text(errors="replace")) for dump in dumps)
    if len(reading) > 1:
        del reading[TOTAL]  # it holds only what followed the last region
    return reading


def take(
    command: Sequence[Word], way: Way = again, *options: str, meter: Meter = benchgrind
) -> Reading:
    with tempfile.TemporaryDirectory() as folder:
        launch = Launch([str(word) for word in command], Path(folder), valgrind_options=[*options])
        with launch.cleanup:
            way(launch)
            reading = meter(launch)
        return reading


def moved(before: Reading, after: Reading) -> set[str]:
    """The regions of which any metric differs."""
    assert before.keys() == after.keys()
    return {name for name in before if before[name] != after[name]}


def spread(readings: Sequence[Reading], region: str) -> float:
    """In percent, of instructions or of estimated cycles, whichever is wider."""
    columns = (
        [reading[region][metric] for reading in readings]
        for metric in ("instructions", "estimated_cycles")
    )
    return max(100 * (max(values) / min(values) - 1) for values in columns)
