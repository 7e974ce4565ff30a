"""Builds the sets of pairs, and measures one pair natively or under the tool."""

from dataclasses import dataclass
from pathlib import Path

from support.build import INCLUDE, run
from support.tool import measure

SOURCES = Path(__file__).parent / "pairs"
SETS = ("calibration", "tuning", "held_out")


@dataclass(frozen=True)
class Pair:
    program: Path
    name: str

    def time(self) -> tuple[int, int]:
        """Nanoseconds of a and of b: the best of interleaved rounds."""
        _, a, b = output_of(self.program, "time", self.name).split()
        return int(a), int(b)

    def model(self) -> dict[str, dict[str, int]]:
        """The metrics of the regions "warm a", "cold a", "warm b" and "cold b"."""
        options = "--sim=cpu", "--whole-program=no", "--detail=none"
        done = measure([self.program, "mark", self.name], *options)
        assert done.status == 0, done.log
        return {region: done.metrics(region) for region in done.regions}


def output_of(*command: str | Path) -> str:
    done = run(command)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(folder: Path, name: str) -> list[Pair]:
    """Builds one set in the folder, and lists its pairs."""
    program = folder / f"{name}.pairs"
    output_of("make", "-j2", "-C", SOURCES, f"OUT={folder}", f"INCLUDE={INCLUDE}", program)
    return [Pair(program, line.split()[0]) for line in output_of(program, "describe").splitlines()]
