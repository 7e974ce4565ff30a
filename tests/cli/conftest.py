"""Fixtures for the command's tests."""

from pathlib import Path

import pytest
from cli.harness import PROGRAMS, Shell

from support.build import compile_program


@pytest.fixture
def benchgrind(tmp_path: Path) -> Shell:
    return Shell(tmp_path)


@pytest.fixture(scope="session")
def script(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return compile_program(PROGRAMS / "script.c", tmp_path_factory.mktemp("script") / "script")
