"""Runs every ```console block of the manual, page by page, in a copy of docs/examples.

A line that starts with `$ ` is a command, and the lines after it are what it must print. There,
`...` matches anything. With the compiler that the manual was written with, a count must be right to
1%. With another, and for real times, a number matches any number.
"""

import re
import uuid

import pytest

from support.build import ROOT

PAGES = [ROOT / "README", *sorted((ROOT / "docs").glob("*.md"))]
MANUALS_COMPILER = ["x86_64-linux-gnu", "12.2.0"]
NUMBER = r"\d(?:[\d,.]*\d)?"
PROCESS_ID = r"==\d+=="


def examples(page):
    blocks = re.findall(r"^```console\n(.*?)^```$", page.read_text(), re.M | re.S)
    command = r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)"
    return [example for block in blocks for example in re.findall(command, block, re.M)]


def pattern(expected):
    """Each number is a group."""

    def translate(token):
        if token.strip() == "...":
            return ".*?"
        if re.fullmatch(PROCESS_ID, token):
            return PROCESS_ID
        if re.fullmatch(NUMBER, token):
            return rf"(?<!\d)({NUMBER})(?!\d)"
        return r"\s+" if token.isspace() else re.escape(token)

    tokens = re.findall(rf"\s*\.\.\.\s*|{PROCESS_ID}|{NUMBER}|\s+|.", expected.strip())
    return "".join(map(translate, tokens))


def values(numbers):
    return [float(number.replace(",", "")) for number in numbers]


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.name)
def test_examples_print_what_the_page_says(page, shell):
    compiler = shell("cc -dumpmachine; cc -dumpfullversion -dumpversion").split()
    separator = uuid.uuid4().hex
    script = "".join(
        f"{{ {command}\n}} 2>&1\necho {separator} $?\n" for command, _ in examples(page)
    )
    outcomes = re.findall(rf"(.*?){separator} (\d+)\n", shell(f"set +e\n{script}"), re.S)

    for (command, expected), (output, status) in zip(examples(page), outcomes, strict=True):
        transcript = f"$ {command}\n{output}"
        match = re.fullmatch(pattern(expected), output.strip(), re.S)
        assert status == "0" and match, transcript
        if command.endswith("echo $?"):
            assert output.split()[-1] == expected.split()[-1], transcript
        if compiler == MANUALS_COMPILER and not re.search(r"\btime\b", command):
            shown = re.findall(NUMBER, re.sub(PROCESS_ID, "", expected))
            assert values(match.groups()) == pytest.approx(values(shown), rel=0.01), transcript


def prose(page):
    return re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    readme, *pages = PAGES
    assert [page.name for page in pages if f"(docs/{page.name})" not in prose(readme)] == []


def test_every_metric_and_option_of_the_tool_is_named(shell):
    metrics = re.findall(r"^\w+", shell("benchgrind help metrics"), re.M)
    usage = shell("valgrind --tool=benchgrind --help").split("options for Benchgrind:")[1]
    options = re.findall(r"^    (--[\w-]+=)", usage, re.M)
    manual = "".join(map(prose, PAGES))
    assert metrics and options
    assert [name for name in metrics + options if f"`{name}" not in manual] == []
