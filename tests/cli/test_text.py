"""The text format and the terminal."""

import os
import pty

import pytest
from cli.harness import function, read_until, region, result

LAYOUT = """\
sort
  Instructions:                 729|729             (No change)
  L1 Hits:                     1093|1096            (-0.27372%) [-1.00274x]
  LL Hits:                        0|0               (No change)
  RAM Hits:                      61|58              (+5.17241%) [+1.05172x]
  Total read+write:            1154|1154            (No change)
  Global Bus Events:              0|0               (No change)
  Estimated Cycles:            3228|3126            (+3.26296%) [+1.03263x]
"""


def sort(l1, ram):
    same = {"ll_hits": 0, "total_accesses": 1154, "bus_events": 0}
    return result(
        region("sort", 729, l1_hits=l1, ram_hits=ram, estimated_cycles=l1 + 35 * ram, **same)
    )


def test_the_layout(benchgrind):
    assert benchgrind.compare(sort(1096, 58), sort(1093, 61)).stdout.startswith(LAYOUT)


def test_many_regions_take_a_line_each(benchgrind):
    old = result(*(region(f"r{i}", 1000) for i in range(40)))
    new = result(*(region(f"r{i}", 1100 if i == 7 else 1000) for i in range(40)))
    lines = benchgrind.compare(old, new).stdout.splitlines()
    assert lines[0].split() == ["Region", "Instructions", "Change"]
    assert lines[8].split() == ["r7", "1100", "+10.00%", "regressed"]
    assert lines[42] == "Failed: 1 region regressed, 39 unchanged."
    assert benchgrind.compare(old, new, "--verbose").stdout.count("Instructions:") == 40


@pytest.mark.parametrize("count", [1, 20])
def test_names_cannot_drive_the_terminal(benchgrind, count):
    name = "é\x1b[2J\r\n\x9b\u202e%s%n"

    def document(work):
        regions = (region(f"{name}{i}", [function(name, work, file=name)]) for i in range(count))
        return result(*regions, warnings=[{"kind": "x", "message": name}])

    done = benchgrind.compare(document(100), document(200), "--limit", f"{name}?x:instructions=1%")
    assert r"é\x1b[2J\x0d\x0a\xc2\x9b\xe2\x80\xae%s%n0" in done.stdout
    assert not set("\x1b\x9b\u202e") & set(done.stdout + benchgrind("report", name).stderr)


def on_a_terminal(benchgrind, *words):
    ours, theirs = pty.openpty()
    benchgrind(*words, stdout=theirs)
    os.write(theirs, b"\0")
    shown = read_until(ours, b"\0")
    os.close(ours)
    os.close(theirs)
    return shown


def test_colour_is_for_terminals_unless_asked(benchgrind):
    name = benchgrind.write("r.json", sort(1, 1))
    assert "\x1b" not in benchgrind("report", name).stdout
    assert "\x1b[1m" in benchgrind("report", "--color=always", name).stdout
    assert b"\x1b[1m" in on_a_terminal(benchgrind, "report", name)
    benchgrind.env["NO_COLOR"] = "1"
    assert on_a_terminal(benchgrind, "report", name).startswith(b"sort\r\n")


def test_a_report_that_cannot_be_written_is_an_error(benchgrind):
    with open("/dev/full", "w") as full:
        done = benchgrind("report", benchgrind.write("r.json", sort(1, 1)), stdout=full)
    assert done.returncode == 1 and "cannot write to standard output" in done.stderr
