"""Runs a program under the bare tool and reads what it wrote."""

import json
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.build import Word, run, valgrind_command, valgrind_environment

Json = dict[str, Any]


@dataclass
class Measurement:
    status: int
    output: str
    log: str
    results: list[Json]  # one for each process image, in order of creation

    @property
    def result(self) -> Json:
        assert self.results, f"no result was written:\n{self.log}"
        return self.results[0]

    @property
    def regions(self) -> dict[str, Json]:
        return {region["name"]: region for region in self.result["regions"]}

    @property
    def total(self) -> dict[str, int]:
        return dict(self.result["total"]["metrics"])

    def metrics(self, region: str) -> dict[str, int]:
        return dict(self.regions[region]["metrics"])


def measure(program: Word | Sequence[Word], *options: str, **run_options: Any) -> Measurement:
    """`valgrind --tool=benchgrind OPTIONS PROGRAM`. Keywords go to subprocess.run."""
    words = [program] if isinstance(program, str | Path) else list(program)
    with tempfile.TemporaryDirectory() as folder:
        out = f"--benchgrind-out-file={folder}/%p"
        run_options.setdefault("env", valgrind_environment())
        done = run(valgrind_command("benchgrind", out, *options, *words), **run_options)
        results = [
            json.loads(path.read_text()) for path in Path(folder).iterdir() if path.suffix != ".tmp"
        ]
    results.sort(key=lambda result: list(result["process"]))
    return Measurement(done.returncode, done.stdout, done.stderr, results)
