"""The verdict on two results written by hand."""

import pytest
from cli.harness import function, region, result


def pair(old, new, **metrics):
    return result(region("sort", old, **metrics)), result(region("sort", new, **metrics))


@pytest.mark.parametrize(
    ("new", "limits", "status"),
    [
        (10000, [], 0),
        (10100, [], 0),
        (10101, [], 3),
        (10200, [], 3),
        (10200, ["instructions=2%"], 0),
        (10201, ["instructions=2%"], 3),
        (10050, ["Instructions=0.5%"], 0),
        (10051, ["instructions = .5 %"], 3),
        (10001, ["instructions=0%"], 3),
        (10300, ["instructions=+300"], 0),
        (10301, ["instructions=+300"], 3),
        (20000, ["instructions=20000"], 0),
        (10000, ["instructions=9999"], 3),
        (90000, ["instructions=off"], 0),
        (10200, ["instructions=1%", "s*:instructions=5%"], 0),
        (10200, ["s*:instructions=5%", "instructions=1%"], 3),
    ],
)
def test_limits_hold_to_the_unit(benchgrind, new, limits, status):
    done = benchgrind.compare(*pair(10000, new), *(f"--limit={limit}" for limit in limits))
    assert done.returncode == status, done.stdout


def test_a_percentage_is_exact_for_huge_counts(benchgrind):
    old = 9 * 10**18
    assert benchgrind.compare(*pair(old, old + old // 100)).returncode == 0
    assert benchgrind.compare(*pair(old, old + old // 100 + 1)).returncode == 3


def test_a_limit_replaces_the_defaults_only_where_it_applies(benchgrind):
    old = result(region("a", 100, estimated_cycles=100), region("b", 100, estimated_cycles=100))
    new = result(region("a", 150, estimated_cycles=150), region("b", 150, estimated_cycles=100))
    done = benchgrind.compare(old, new, "--limit", "a:instructions=off")
    assert done.returncode == 3
    assert [line for line in done.stdout.splitlines() if "above the limit" in line] == [
        "a: estimated_cycles rose from 100 to 150 (+50.00%), above the limit of 1%",
        "b: instructions rose from 100 to 150 (+50.00%), above the limit of 1%",
    ]


@pytest.mark.parametrize("name", ["std::sort", "n=10", "sort[10]", "a b", "back\\slash"])
def test_a_limit_can_name_any_region(benchgrind, name):
    old, new = result(region(name, 100)), result(region(name, 104))
    assert benchgrind.compare(old, new, "--limit", f"{name}:instructions=5%").returncode == 0


def test_the_processor_model_is_judged_on_modelled_cycles_alone(benchgrind):
    def modelled(instructions, cycles):
        return result(region("r", instructions, modelled_cycles=cycles), setup={"sim": "cpu"})

    assert benchgrind.compare(modelled(100, 100), modelled(200, 100)).returncode == 0
    assert benchgrind.compare(modelled(100, 100), modelled(100, 102)).returncode == 3


def test_a_faster_program_passes_and_suggests_an_update(benchgrind):
    done = benchgrind.compare(*pair(10000, 9000))
    assert done.returncode == 0
    assert "1 region improved" in done.stdout and "--update" in done.stdout
    assert "--update" not in benchgrind.compare(*pair(10000, 10000)).stdout


def test_a_new_region_passes_and_is_listed_but_keeps_under_ceilings(benchgrind):
    old, new = result(region("a", 5)), result(region("a", 5), region("b", 7))
    done = benchgrind.compare(old, new)
    assert done.returncode == 0 and "b (new)" in done.stdout
    assert benchgrind.compare(old, new, "--limit=b:instructions=6").returncode == 3


@pytest.mark.parametrize(
    ("new", "options", "cause"),
    [
        (result(region("other", 100)), [], "sort: it is in old.json but missing from new.json"),
        (result(region("sort", 0)), [], "sort: it had 100 instructions and now does no work"),
        (result(region("sort", 0)), ["--limit=instructions=off"], "now does no work"),
        (result(region("sort", 100)), ["--limit=srot:instructions=1%"], 'did you mean "sort"?'),
        (result(region("sort", 100)), ["--limit=allocations=0"], "measure with --heap=yes"),
        (
            result(region("sort", 100), errors=[{"kind": "x", "message": "a stray STOP"}]),
            [],
            "stray",
        ),
    ],
)
def test_the_gate_never_passes_on_nothing(benchgrind, new, options, cause):
    done = benchgrind.compare(result(region("sort", 100)), new, *options)
    assert done.returncode == 1 and cause in done.stdout


def test_a_baseline_with_nothing_in_it_or_of_a_failed_run_is_an_error(benchgrind):
    assert benchgrind.compare(result(), result()).returncode == 1
    assert benchgrind.compare(result(), result(region("a", 1))).returncode == 1
    failed = result(region("a", 1), errors=[{"kind": "x", "message": "it crashed"}])
    done = benchgrind.compare(failed, result(region("a", 1)))
    assert done.returncode == 1 and "old.json is of a run that failed: it crashed" in done.stdout


def test_a_rise_from_zero_is_named_as_such(benchgrind):
    done = benchgrind.compare(*pair(0, 7))
    assert done.returncode == 3
    assert "instructions rose from zero to 7" in done.stdout
    assert "inf" not in done.stdout.lower() and "nan" not in done.stdout.lower()


def test_the_total_is_judged_without_regions_or_when_named(benchgrind):
    def whole(total, *regions):
        return result(*regions, total={"metrics": {"instructions": total}})

    a = region("a", 5)
    assert benchgrind.compare(whole(100), whole(102)).returncode == 3
    assert benchgrind.compare(whole(100), whole(102, a)).returncode == 3
    assert benchgrind.compare(whole(100), result(a)).returncode == 1
    for limit, status in [
        ("instructions=1%", 0),
        ("*:instructions=1%", 0),
        ("total:instructions=1%", 3),
    ]:
        assert (
            benchgrind.compare(whole(100, a), whole(200, a), "--limit", limit).returncode == status
        )


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"platform": "arm64-linux"}, "platform is amd64-linux in old.json and arm64-linux in"),
        ({"LL": [1048576, 16, 64]}, "LL is [8388608,16,64] in old.json and [1048576,16,64]"),
        ({"pins": {"cache": 2}}, "the pin cache is version 1 in old.json and version 2"),
        ({"pins": {"cache": 1, "clock": 1}}, "the pin clock is off in old.json and version 1"),
        ({"collect_at_start": False}, "collect_at_start is set only in new.json"),
        ({"models": {"cpu": 2}}, "the model cpu is version 1 in old.json and version 2"),
    ],
)
def test_another_setup_is_never_compared(benchgrind, setting, cause):
    setup = {"LL": [8388608, 16, 64], "models": {"cpu": 1}}
    old, new = (
        result(region("a", 100), setup=setup),
        result(region("a", 777), setup=setup | setting),
    )
    done = benchgrind.compare(old, new)
    assert done.returncode == 4 and cause in done.stdout
    assert "777|" not in done.stdout


def test_settings_that_change_no_number_may_differ(benchgrind):
    old = result(region("a", 100), setup={"detail": "none", "heap": False})
    new = result(region("a", 100, allocations=2), setup={"detail": "lines", "heap": True})
    assert benchgrind.compare(old, new).returncode == 0
    assert benchgrind.compare(old, new, "--limit=a:allocations=0").returncode == 3
    assert benchgrind.compare(old, new, "--limit=a:allocations=+0").returncode == 4


def with_libc(build, own, library, name="libc.so.6"):
    rows = [function("parse", own), function("memcpy", library, object=name)]
    return result(region("r", rows), environment={"valgrind": "3.19.0", "runtimes": {name: build}})


@pytest.mark.parametrize(
    ("new", "status"),
    [
        (with_libc("new", 1000, 1000), 0),
        (with_libc("new", 1000, 1500), 4),
        (with_libc("new", 1000, 1500, "libc.so.6.1"), 4),
        (with_libc("new", 1100, 1500), 3),
        (with_libc("new", 1015, 1015), 3),
        (with_libc("old", 1000, 1500), 3),
    ],
)
def test_only_a_breach_wholly_inside_a_changed_runtime_is_excused(benchgrind, new, status):
    done = benchgrind.compare(with_libc("old", 1000, 1000), new)
    assert done.returncode == status
    changed = "new" in new["environment"]["runtimes"].values()
    assert ("the environment differs: libc.so.6" in done.stdout) == changed


def test_statuses_rank_as_2_1_4_3(benchgrind):
    old, new = with_libc("old", 1000, 1000), with_libc("new", 1000, 1500)
    old["regions"].append(region("slow", 100))
    new["regions"].append(region("slow", 200))
    assert benchgrind.compare(old, new).returncode == 4
    old["regions"].append(region("gone", 100))
    assert benchgrind.compare(old, new).returncode == 1
    assert benchgrind.compare(old, new, "--limit=x").returncode == 2


def test_a_filter_excuses_only_the_regions_that_it_leaves_out(benchgrind):
    old = result(
        region("a1", 5), region("a2", 5), region("b", 5), region("a-in-b", 5) | {"nested": True}
    )
    filtered = {"filters": ["a*"]}
    done = benchgrind.compare(old, result(region("a1", 5), region("a2", 5), setup=filtered))
    assert done.returncode == 0 and "2 left out" in done.stdout
    assert benchgrind.compare(old, result(region("a1", 5), setup=filtered)).returncode == 1


def test_the_cause_of_a_failure_reaches_the_log_with_any_format(benchgrind):
    done = benchgrind.compare(*pair(100, 200), "--format=json")
    assert done.returncode == 3 and "sort: instructions rose from 100 to 200" in done.stderr
