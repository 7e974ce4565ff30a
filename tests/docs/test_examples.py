"""Runs every ```console block of the manual, page by page, in a copy of docs/examples.

A line that starts with `$ ` is a command, and the lines after it are what it must print. There,
`...` matches anything, and a number matches any number.
"""

import os
import re
import shutil
import uuid

import pytest

from support.build import BUILD, INCLUDE, ROOT, TOOL_DIR, configured, run

PAGES = [ROOT / "README", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    blocks = re.findall(r"^```console\n(.*?)^```$", page.read_text(), re.M | re.S)
    command = r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)"
    return [example for block in blocks for example in re.findall(command, block, re.M)]


def pattern(expected):
    def translate(token):
        if token.strip() == "...":
            return ".*"
        if re.fullmatch(r"\d[\d,.]*\d|\d", token):
            return r"\d(?:[\d,.]*\d)?"
        return r"\s+" if token.isspace() else re.escape(token)

    return "".join(map(translate, re.findall(r"\s*\.\.\.\s*|\d[\d,.]*\d|\s+|.", expected.strip())))


@pytest.mark.parametrize("page", [p for p in PAGES if examples(p)], ids=lambda page: page.name)
def test_examples_print_what_the_page_says(page, tmp_path):
    folder = shutil.copytree(ROOT / "docs/examples", tmp_path / "examples")
    launcher_folder = os.path.dirname(configured("VALGRIND_LAUNCHER"))
    environment = {
        "PATH": f"{BUILD}/bin:{launcher_folder}:/usr/bin:/bin",
        "HOME": str(tmp_path),
        "LC_ALL": "C.UTF-8",
        "CPATH": str(INCLUDE),
        "VALGRIND_LIB": str(TOOL_DIR),
    }
    separator = uuid.uuid4().hex
    script = "".join(
        f"{{ {command}\n}} 2>&1\necho {separator} $?\n" for command, _ in examples(page)
    )
    printed = run(["bash", "-c", script], cwd=folder, env=environment).stdout
    outcomes = re.findall(rf"(.*?){separator} (\d+)\n", printed, re.S)

    for (command, expected), (output, status) in zip(examples(page), outcomes, strict=True):
        assert status == "0", f"$ {command}\n{output}"
        assert re.fullmatch(pattern(expected), output.strip(), re.S), f"$ {command}\n{output}"
        if command.endswith("echo $?"):
            assert output.split()[-1] == expected.split()[-1], f"$ {command}\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    prose = re.sub(r"^```.*?^```$", "", page.read_text(), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
