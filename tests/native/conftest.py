import pytest
from native.timing import PROGRAMS

from support.build import compile_program


@pytest.fixture(scope="session")
def rules(tmp_path_factory):
    return compile_program(PROGRAMS / "rules.c", tmp_path_factory.mktemp("native") / "rules")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
