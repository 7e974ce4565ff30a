"""Joining shards that were written by hand."""

import json

import pytest
from cli.harness import function, region, result


def shard(index, count, *regions, **setup):
    return result(*regions, setup={"shard": [index, count], **setup})


def merge(benchgrind, *shards):
    return benchgrind("merge", *(benchgrind.write(f"{i}.json", s) for i, s in enumerate(shards)))


def test_a_region_in_two_shards_adds_up_at_every_level(benchgrind):
    def line(number, cost):
        return {"file": "a.c", "line": number, "counts": [cost]}

    def node(index, cost, **parent):
        return {"function": index, **parent, "counts": [cost]}

    one = region(
        "in",
        [function("m", 1, lines=[line(9, 1)]), function("z", 2, lines=[line(5, 2)])],
        peak_heap_bytes=70,
    )
    one["stacks"] = [node(0, 1), node(1, 2, parent=0)]
    two = region(
        "in",
        [
            function("a", 10, lines=[line(1, 10)]),
            function("m", 20, lines=[line(8, 5), line(9, 15)]),
        ],
        peak_heap_bytes=50,
    )
    two["stacks"] = [node(1, 20), node(0, 10, parent=0)]
    merged = json.loads(merge(benchgrind, shard(2, 2, two), shard(1, 2, one)).stdout)
    rows = [
        function("a", 10, lines=[line(1, 10)]),
        function("m", 21, lines=[line(8, 5), line(9, 16)]),
        function("z", 2, lines=[line(5, 2)]),
    ]
    stacks = [node(1, 21), node(2, 2, parent=0), node(0, 10, parent=0)]
    assert merged == result(region("in", rows, peak_heap_bytes=70) | {"calls": 2, "stacks": stacks})


@pytest.mark.parametrize(
    ("shards", "status", "message"),
    [
        ([shard(1, 3), shard(3, 3)], 1, "shard 2/3 is missing"),
        (
            [shard(1, 2), shard(2, 2), shard(1, 2)],
            1,
            "shard 1/2 is doubled: it is in 0.json and in 2.json",
        ),
        ([shard(1, 2), result()], 1, "1.json is not a shard"),
        ([shard(1, 2), shard(2, 3)], 4, "1.json is of another setup: it is one of 3 shards"),
        ([shard(1, 2), shard(2, 2, sim="cache")], 4, "1.json is of another setup: sim is none in"),
        ([shard(1, 2, detail="none"), shard(2, 2, detail="lines")], 4, "detail is none in 0.json"),
        ([shard(1, 2), shard(2, 2) | {"command": ["./other"]}], 4, "it measured other"),
    ],
)
def test_shards_that_make_no_whole_are_refused_by_name(benchgrind, shards, status, message):
    done = merge(benchgrind, *shards)
    assert (done.returncode, done.stdout) == (status, "") and message in done.stderr


def test_a_failed_shard_or_an_idle_filter_fails_the_whole(benchgrind):
    failed = shard(2, 2) | {"errors": [{"kind": "program-failed", "message": "it crashed"}]}
    done = merge(benchgrind, shard(1, 2, region("a", 1)), failed)
    assert done.returncode == 1 and json.loads(done.stdout)["errors"] == failed["errors"]
    done = merge(benchgrind, shard(1, 2, filters=["x"]), shard(2, 2, filters=["x"]))
    assert done.returncode == 1 and "--filter=x matches no" in done.stderr


def test_a_sum_past_the_range_is_refused(benchgrind):
    done = merge(benchgrind, *(shard(k, 3, region("a", 2**63 - 1)) for k in (1, 2, 3)))
    assert (done.returncode, done.stdout) == (1, "")


def test_a_region_stays_nested_only_if_it_is_so_in_every_shard(benchgrind):
    def nested(name):
        return region(name, 1) | {"nested": True}

    first = shard(1, 2, nested("both"), nested("first"), region("second", 1))
    second = shard(2, 2, nested("both"), region("first", 1), nested("second"))
    merged = json.loads(merge(benchgrind, first, second).stdout)
    assert [entry["name"] for entry in merged["regions"] if entry.get("nested")] == ["both"]
