"""Limits, crowds of threads, signal handlers and exceptions."""

import pytest
from native.timing import PROGRAMS, time

from support.build import compile_program


@pytest.fixture(scope="module")
def strain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("strain")
    program = compile_program(PROGRAMS / "strain.cc", folder / "strain", compiler="g++")
    return lambda case, count: time([program, case, str(count)], "--runs=1")


@pytest.mark.parametrize(
    "case,count,name,calls,ops",
    [
        ("deep", 65536, "deep", 65536, 0),
        ("names", 5000, "4999", 1, 2),
        ("crowd", 32, "shared", 3200, 6400),
        ("signals", 20000, "interrupted", 20000, 40000),
        ("spawning", 2, "spawning", 1, 6),
    ],
)
def test_nothing_is_lost(strain, case, count, name, calls, ops):
    timing = strain(case, count)
    assert timing.status == 0, timing.log
    assert (timing.regions[name]["calls"], timing.regions[name]["ops"]) == (calls, ops)


def test_too_deep(strain):
    timing = strain("deep", 65537)
    assert timing.status == 1
    assert [error["kind"] for error in timing.result["errors"]] == ["limit"]


def test_exception(strain):
    timing = strain("thrown", 0)
    assert (timing.status, timing.log.splitlines()[0]) == (1, "out")
    assert "exception" in timing.result["errors"][0]["message"]
