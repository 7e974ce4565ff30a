"""The ways of starting one binary that must not move its numbers."""

import contextlib
import os
import pty
import resource
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass
class Launch:
    """How to start a program. `folder` is for whatever a way needs to create."""

    command: list[str]
    folder: Path
    variables: dict[str, str] = field(default_factory=dict)
    valgrind_options: list[str] = field(default_factory=list)
    popen: dict[str, Any] = field(default_factory=dict)
    cleanup: contextlib.ExitStack = field(default_factory=contextlib.ExitStack)


Way = Callable[[Launch], None]


def again(launch: Launch) -> None:
    """Changes nothing."""


def long_variable(launch: Launch) -> None:
    launch.variables["PADDING"] = "x" * 5003


def many_variables(launch: Launch) -> None:
    launch.variables.update({f"{'AMZ'[i % 3]}_{i}": "y" * i for i in range(100)})


def long_path(launch: Launch) -> None:
    folder = launch.folder / ("long-" * 31)
    folder.mkdir()
    launch.command[0] = shutil.copy(launch.command[0], folder)


def other_folder(launch: Launch) -> None:
    launch.popen["cwd"] = launch.folder


def stack_limit(size: int) -> Way:
    def way(launch: Launch) -> None:
        hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
        soft = size if hard == resource.RLIM_INFINITY else min(size, hard)
        launch.popen["preexec_fn"] = lambda: resource.setrlimit(resource.RLIMIT_STACK, (soft, hard))

    return way


def one_core(launch: Launch) -> None:
    launch.popen["preexec_fn"] = lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def output_to(name: str) -> Way:
    def way(launch: Launch) -> None:
        launch.popen["stdout"] = launch.cleanup.enter_context((launch.folder / name).open("w"))

    return way


@contextlib.contextmanager
def terminal() -> Iterator[int]:
    """The program's end of a terminal whose output is thrown away."""
    ours, theirs = pty.openpty()

    def drain() -> None:
        with contextlib.suppress(OSError):
            while os.read(ours, 1 << 16):
                continue

    reader = threading.Thread(target=drain)
    reader.start()
    try:
        yield theirs
    finally:
        os.close(theirs)
        reader.join()
        os.close(ours)


def output_to_terminal(launch: Launch) -> None:
    launch.popen["stdout"] = launch.cleanup.enter_context(terminal())


def loaded_host(launch: Launch) -> None:
    """The program shares one core with a process that never rests."""
    one_core(launch)
    load = subprocess.Popen(
        [sys.executable, "-c", "while True: pass"], preexec_fn=launch.popen["preexec_fn"]
    )
    launch.cleanup.enter_context(load)
    launch.cleanup.callback(load.kill)


def reverse_order(launch: Launch) -> None:
    launch.command.append("reverse")


WAYS: dict[str, Way] = {
    "again": again,
    "long variable": long_variable,
    "many variables": many_variables,
    "long path": long_path,
    "other folder": other_folder,
    "small stack": stack_limit(1 << 20),
    "large stack": stack_limit(100 << 20),
    "one core": one_core,
    "output to a file": output_to("output"),
    "output to /dev/null": output_to("/dev/null"),
    "output to a terminal": output_to_terminal,
    "loaded host": loaded_host,
    "reverse order": reverse_order,
}
