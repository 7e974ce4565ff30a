"""The rules of regions, shown with page faults, which unlike time can be counted by hand."""

import pytest
from native.timing import PROGRAMS, time

from support.build import compile_program

# For each case and region: calls, ops, and the pages that it touches.
EXPECTED = {
    "nesting": {"outer": (1, 7, 100 + 3 * 200), "inner": (3, 0, 3 * 200)},
    "recursion": {"recursive": (4, 0, 4 * 100)},
    "pausing": {"outer": (1, 0, 100 + 200), "inner": (1, 0, 200), "during": (1, 0, 400)},
    "bench": {"outer": (1, 0, 100 + 300), "body": (1, 10, 200 + 100), "inside": (1, 0, 100)},
    "bench_shapes": {
        "break": (1, 0, 100),
        "ends paused": (1, 0, 100),
        "around": (1, 0, 100 + 200),
        "within": (1, 0, 200),
        "again": (30, 0, 30 * 10),
    },
    "siblings": {"parent": (1, 0, 2000), "left": (1, 5, 1000), "right": (1, 5, 1000)},
    "pool": {"job": (1, 5, 2000)},
    "forking": {"parent": (1, 0, 4000), "child": (1, 0, 4000)},
}
# Starting a thread or a process touches some pages of its own.
SLACK = {"siblings": 120, "pool": 20, "forking": 160}


def check(program, case, *options):
    timing = time([program, case], "--counters=page-faults", *options).need_counters()
    assert timing.status == 0, timing.log
    assert timing.result["warnings"] == []
    expected = EXPECTED[case]
    counts = {name: (each["calls"], each["ops"]) for name, each in timing.regions.items()}
    assert counts == {name: (calls, ops) for name, (calls, ops, _) in expected.items()}
    pages = {name: pages for name, (_, _, pages) in expected.items()}
    assert timing.in_all("page-faults") == pytest.approx(pages, abs=SLACK.get(case, 2))


@pytest.mark.parametrize("case", EXPECTED)
def test_rule(rules, case):
    check(rules, case)


@pytest.mark.parametrize(
    "compiler,flags", [("gcc", "-O0"), ("clang", "-O2"), ("clang", "-O0"), ("gcc", "-no-pie")]
)
def test_other_builds(tmp_path, compiler, flags):
    program = compile_program(PROGRAMS / "rules.c", tmp_path / "rules", flags, compiler=compiler)
    check(program, "bench")
    check(program, "bench_shapes")


def test_monotonic_clock(rules):
    check(rules, "bench", "--clock=monotonic")


@pytest.mark.parametrize("clock", ["auto", "monotonic"])
def test_wall_and_cpu_time(rules, clock):
    """Each region sleeps or spins for 20 ms. A busy machine can only add to the wall time."""
    timing = time([rules, "clocks"], f"--clock={clock}")
    wall, cpu = timing.in_all("wall_ns"), timing.in_all("cpu_ns")
    assert min(wall.values()) >= 19.9e6
    assert cpu["sleep"] < 5e6
    assert 19.9e6 <= cpu["thread"] < 35e6
    assert 19.9e6 <= cpu["child"] < 35e6


def test_processes_add_up(rules):
    timing = time(["sh", "-c", '"$0" nesting && exec "$0" nesting', rules])
    assert [(each["calls"], each["ops"]) for each in timing.regions.values()] == [(2, 14), (6, 0)]


def test_filter(rules):
    timing = time([rules, "filtered"], "--filter=kept [?]")
    assert list(timing.regions) == ["kept [1]"]
    assert timing.log == "0 passes, running 0\n"


def test_filter_that_matches_nothing(rules):
    timing = time([rules, "filtered"], "--filter=nonesuch")
    assert timing.status == 1
    assert "--filter" in timing.result["errors"][0]["message"]


def test_names(rules):
    names = ["made 0", "made 1", "latin1 \\xe9", "two\nlines\x1b[31m", ""]
    assert list(time([rules, "names"]).regions) == names


@pytest.mark.parametrize(
    "case,kind,region",
    [
        ("stray_stop", "stray-stop", None),
        ("stray_resume", "stray-resume", None),
        ("never_stopped", "open-region", "open"),
        ("bad_name", "bad-name", None),
        ("left_bench", "open-region", "open"),
        ("open_in_bench", "open-region", "open"),
    ],
)
def test_misuse(rules, case, kind, region):
    timing = time([rules, "recursion", case])
    assert timing.status == 1
    assert [(each["kind"], each.get("region")) for each in timing.result["errors"]] == [
        (kind, region)
    ]
    assert "recursive" in timing.regions


def test_removed_body(rules):
    timing = time([rules, "removed"], "--runs=20")
    warned = {each["region"] for each in timing.result["warnings"] if "ESCAPE" in each["message"]}
    assert warned == {"removed", "empty"}
    assert timing.regions["removed"]["ops"] == 1000
    assert timing.regions["kept"]["ops"] == 20
