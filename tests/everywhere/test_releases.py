"""A baseline made under Debian's Valgrind holds under each later release, to the last count."""

import json
from pathlib import Path

import pytest

from install.user import succeed
from support.build import BUILD, COMMAND, compile_program, configured, run

BUILDS = sorted((BUILD / "releases").glob("*")) or [
    pytest.param(None, marks=pytest.mark.skip(reason="./dev test-everywhere builds the releases"))
]


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    source = Path(__file__).with_name("everyday.cc")
    output = tmp_path_factory.mktemp("releases") / "everyday"
    return compile_program(source, output, "-std=c++17", compiler="g++")


def regions(path):
    return {each["name"]: each["metrics"] for each in json.loads(path.read_text())["regions"]}


@pytest.mark.parametrize("build", BUILDS, ids=lambda build: build and build.name)
@pytest.mark.parametrize("options", ["--heap=yes", "--sim=cpu", "--detail=lines"])
def test_a_baseline_holds(build, options, program, tmp_path):
    old, new = tmp_path / "old.json", tmp_path / "new.json"
    succeed([COMMAND, "check", "--update", options, old, "--", program], cwd=tmp_path)
    succeed([build / "bin/benchgrind", "run", "--out", new, options, "--", program], cwd=tmp_path)
    assert json.loads(new.read_text())["environment"]["valgrind"].startswith(build.name)
    assert len(regions(old)) == 9
    assert regions(new) == regions(old)
    succeed([build / "bin/benchgrind", "check", old, "--", program], cwd=tmp_path)


@pytest.mark.parametrize("build", BUILDS, ids=lambda build: build and build.name)
def test_debians_launcher_is_noticed(build, program, tmp_path):
    environment = {"VALGRIND_LIB": str(build / "libexec/benchgrind")}
    command = [configured("VALGRIND_LAUNCHER"), "--tool=benchgrind", program]
    log = run(command, cwd=tmp_path, env=environment).stderr
    assert f"was built for Valgrind {build.name}" in log
    assert f"started by Valgrind {configured('VALGRIND_VERSION').rpartition('.')[0]} " in log
