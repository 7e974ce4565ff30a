"""The goals of stability, on a share of what ./dev stability shakes."""

import pytest

from stability.meters import TOTAL, moved, spread, take
from stability.subjects import EDITS, MORE_WORK, SCRIPTS, SUBJECTS
from stability.ways import WAYS, again

# They do a fixed amount of work, so MORE_WORK adds none.
WITHOUT_LOOPS = {"tiny", "first-call", "read-setting", TOTAL}


def together(*names):
    def way(launch):
        for name in names:
            WAYS[name](launch)

    return way


def prepare(name, folder):
    subject = SUBJECTS[name]
    if not subject.available:
        pytest.skip(f"{subject.compiler} is not on PATH")
    program = subject.build(folder / "plain")
    return subject, program, take([program])


def test_c_stands_still_however_it_is_started(tmp_path):
    _, program, plain = prepare("C", tmp_path)
    for name, way in WAYS.items():
        allowed = {TOTAL} if name == "reverse order" else set()  # the program reads its order
        assert moved(plain, take([program], way)) <= allowed, name


def test_regions_do_not_depend_on_the_whole_program(tmp_path):
    _, program, plain = prepare("C", tmp_path)
    alone = take([program], again, "--whole-program=no")
    assert alone == {name: metrics for name, metrics in plain.items() if name != TOTAL}


def test_edits_leave_c_alone_and_more_work_is_caught(tmp_path):
    subject, _, plain = prepare("C", tmp_path)
    regions = plain.keys() - {TOTAL}
    for name, edit in EDITS.items():
        edited = take([subject.build(tmp_path / name, edit)])
        assert len(moved(plain, edited) & regions) <= len(regions) / 10, name
        assert all(spread([plain, edited], region) < 1 for region in regions), name
    heavier = take([subject.build(tmp_path / "heavier", MORE_WORK)])
    for region in plain.keys() - WITHOUT_LOOPS:
        assert heavier[region]["instructions"] > 1.01 * plain[region]["instructions"], region


@pytest.mark.parametrize("name", ["C++", "Rust"])
def test_other_languages_stand_still(name, tmp_path):
    subject, program, plain = prepare(name, tmp_path)
    way = together(
        "many variables", "long path", "other folder", "output to a terminal", "one core"
    )
    assert take([program], way) == plain
    edited = take([subject.build(tmp_path / "edited", EDITS["globals"])])
    assert moved(plain, edited) <= {TOTAL}


@pytest.mark.parametrize("name", SCRIPTS)
def test_the_totals_of_interpreters_stand_still(name):
    script = SCRIPTS[name]
    names = ["long variable", "other folder", "small stack", "output to a terminal"]
    way = together(*(name for name in names if name not in script.reads))
    assert take(script.command, way) == take(script.command)
