"""Result files as users really keep them, and damaged ones."""

import json

import pytest
from cli.harness import function, region, result

GOOD = result(region("a", [function("f", 60), function("g", 40)]), region("sort", 1234))
TEXT = json.dumps(GOOD, indent=1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "bad.json: the file is empty"),
        (" \r\n", "bad.json: the file is empty"),
        (TEXT[: TEXT.index('"regions"') + 4], "bad.json:20:5: the file is cut short"),
        (TEXT.replace("\n", "\n<<<<<<< HEAD\n", 1), "bad.json:2: the file holds merge-conflict"),
        ("# callgrind format\nevents: Ir\n", "bad.json:1: not a Benchgrind result"),
        ('{"benchmarks": []}', "bad.json: not a Benchgrind result"),
        ("[]", "bad.json: not a Benchgrind result"),
        (TEXT.replace('"version": 1', '"version": 2'), "bad.json: `version` is 2, newer"),
        (TEXT.replace("1234", "-1"), 'regions[1].metrics.instructions (region "sort") must be'),
        (TEXT.replace("1234", '"12"'), "regions[1].metrics.instructions"),
        (TEXT.replace("1234", "1.5"), "regions[1].metrics.instructions"),
        (TEXT.replace("1234", "null"), "regions[1].metrics.instructions"),
        (TEXT.replace("1234", "NaN"), "bad.json:50:"),
        (TEXT.replace("1234", "9" * 20), "too big integer"),
        (TEXT.replace("1234", '1, "instructions": 2'), "duplicate object key"),
        (TEXT.replace(" 40", " -40"), "regions[0].functions[1].counts[0]"),
        (TEXT.replace(" 40", " 40, 1"), "is longer than `columns`"),
        (TEXT.replace('"sort"', '"a"'), "repeats the name"),
        (TEXT.replace('"regions"', '"other"'), "bad.json: regions is missing"),
        (TEXT.replace('"instructions": 1234', ""), 'instructions (region "sort") is missing'),
        (TEXT.replace("1234", "[" * 5000), "maximum parsing depth"),
        (TEXT.replace("sort", r"\u0000"), r"a name holds \u0000"),
        (TEXT + TEXT, "end of file expected"),
        (TEXT.encode("utf-16"), "save it as UTF-8"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_file_is_refused_with_the_place(benchgrind, content, message):
    (benchgrind.folder / "bad.json").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    done = benchgrind("compare", "bad.json", benchgrind.write("good.json", GOOD))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("benchgrind: bad.json") and message in done.stderr


@pytest.mark.parametrize(
    "content",
    [
        TEXT.replace("\n", "\r\n"),
        "\ufeff" + TEXT,
        json.dumps(GOOD, sort_keys=True),
        json.dumps(GOOD | {"later": {"key": [1]}}),
        TEXT.replace('"instructions": 1234', '"instructions": 1234, "later_metric": 1.5'),
    ],
    ids=["crlf", "bom", "reordered", "unknown-key", "unknown-metric"],
)
def test_a_file_saved_another_way_reads_the_same(benchgrind, content):
    (benchgrind.folder / "other.json").write_bytes(content.encode())
    clean = benchgrind("report", benchgrind.write("good.json", GOOD))
    assert "1234" in clean.stdout
    assert benchgrind("report", "other.json").stdout == clean.stdout


def test_the_stacks_must_form_a_tree(benchgrind):
    for node in [{"function": 2}, {"function": 0, "parent": 0}]:
        costs = GOOD["regions"][0] | {"stacks": [node | {"counts": []}]}
        done = benchgrind("report", benchgrind.write("bad.json", result(costs)))
        assert done.returncode == 1 and "regions[0].stacks[0]" in done.stderr


def test_files_that_cannot_be_read(benchgrind):
    with open(benchgrind.folder / "huge.json", "wb") as huge:
        huge.truncate(2**30 + 1)
    for name, cause in [
        ("absent", "No such file"),
        (".", "Is a directory"),
        ("huge.json", "1 GiB"),
    ]:
        done = benchgrind("report", name)
        assert done.returncode == 1 and cause in done.stderr


def test_json_comes_back_whole_with_a_function_to_a_line(benchgrind):
    document = GOOD | {"later": {"key": [1, {}]}}
    done = benchgrind("report", "--format=json", "-", input=json.dumps(document))
    assert json.loads(done.stdout) == document
    assert '      {"name":"f","object":"","counts":[60]},' in done.stdout.splitlines()
