"""`run` and `check` on real programs. `spin,NAME,N` is a region of 2 N instructions and a few."""

import json
import re
import shutil

import pytest
from cli.harness import by_name, instructions

from support.build import COMMAND, TOOL_DIR, run


def test_the_gate_from_start_to_end(benchgrind, script):
    def check(trips, *options):
        return benchgrind("check", "base.json", *options, "--", script, f"spin,a,{trips}")

    done = check(50000)
    assert done.returncode == 1 and "--update" in done.stderr
    assert check(50000, "--update").returncode == 0
    done = check(50000)
    assert done.returncode == 0 and done.stdout.endswith("Passed: 1 region unchanged.\n")
    done = check(51000)
    assert done.returncode == 3 and re.search(r"\+2000  spin\b.*\n$", done.stdout)
    done = check(40000)
    assert done.returncode == 0 and "--update" in done.stdout
    assert benchgrind.leftovers() == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["spin,a,9", "exit,,7"], "exited with status 7"),
        (["spin,a,9", "raise,,11"], "was killed by signal 11"),
        (["spin,a,9", "raise,,9"], "was killed by signal 9"),
        (["spin,a,9", "stop"], "STOP"),
        (["spin,a,9", "victim"], "the work of 1 process is missing"),
    ],
)
def test_a_failed_run_never_passes_nor_replaces_the_baseline(benchgrind, script, words, cause):
    assert benchgrind("check", "--update", "b.json", "--", script, "spin,a,9").returncode == 0
    before = (benchgrind.folder / "b.json").read_bytes()
    for update in ["--update=no", "--update"]:
        done = benchgrind("check", update, "b.json", "--", script, *words)
        assert done.returncode == 1 and cause in done.stdout + done.stderr
    assert (benchgrind.folder / "b.json").read_bytes() == before


def test_measuring_nothing_is_an_error(benchgrind, script):
    for options, cause in [
        (["--filter=a", "--filter=typo", script, "spin,a"], "--filter=typo matches no"),
        (["--function=no_such_function", script], "no_such_function"),
        (["--whole-program=no", script], "entered no region"),
        (["./absent"], "nothing was measured"),
    ]:
        done = benchgrind("run", *options)
        assert done.returncode == 1 and cause in done.stdout + done.stderr


def test_a_region_that_lost_its_work_fails(benchgrind, script):
    benchgrind("check", "--update", "b.json", script, "spin,a,9")
    done = benchgrind("check", "b.json", script, "empty,a")
    assert done.returncode == 1 and "now does no work" in done.stdout


def test_check_takes_the_baseline_s_setup_and_update_takes_the_defaults(benchgrind, script):
    chosen = [
        "--D1=16384,4,64",
        "--cycle-weights=1,5,35,0",
        "--pin=cache",
        "--function=spin",
        "--detail=none",
        "--whole-program=no",
    ]
    program = ["--", script, "plain,,9"]
    assert benchgrind("check", "--update", "b.json", *chosen, *program).returncode == 0
    assert benchgrind("check", "b.json", "--out=again.json", *program).returncode == 0
    assert benchgrind.read("again.json")["setup"] == benchgrind.read("b.json")["setup"]
    for contradiction in ["--D1=32768,8,64", "--unpin=cache"]:
        assert benchgrind("check", "b.json", contradiction, *program).returncode == 4
    done = benchgrind("check", "--update", "b.json", *program)
    assert "D1 is [16384,4,64] in b.json and [32768,8,64]" in done.stderr
    assert benchgrind.read("b.json")["setup"]["D1"] == [32768, 8, 64]


def test_a_stronger_source_replaces_a_list(benchgrind, script):
    (benchgrind.folder / ".benchgrindrc").write_text("--filter=a\n--unpin=cache\n")
    measured = benchgrind.measure("--filter=b", "--pin=cache", script, "spin,a", "spin,b")
    assert list(by_name(measured)) == ["b"] and list(measured["setup"]["pins"]) == ["cache"]


def test_a_baseline_is_small_repeatable_and_free_of_paths(benchgrind, script):
    program = [
        script,
        f"say,--in={benchgrind.folder}/x",
        *(f"spin,r{i},{i + 1}" for i in range(50)),
    ]
    for name in ["one.json", "two.json"]:
        assert benchgrind("check", "--update", name, "--", *program).returncode == 0
    text = (benchgrind.folder / "one.json").read_text()
    assert text == (benchgrind.folder / "two.json").read_text()
    assert (
        len(text) < 35_000 and str(script.parent) not in text and str(benchgrind.folder) not in text
    )
    assert json.loads(text)["command"][:2] == [".../script", "say,--in=./x"]
    benchgrind("check", "--update", "--detail=lines", "lines.json", "--", script, "spin,a")
    assert '"/' not in (benchgrind.folder / "lines.json").read_text()


def test_a_slip_does_not_overwrite_another_file(benchgrind, script):
    (benchgrind.folder / "bench.c").write_text("int main;")
    assert benchgrind("check", "--update", "bench.c", "--", script).returncode == 1
    assert (benchgrind.folder / "bench.c").read_text() == "int main;"
    assert benchgrind("check", "--out=./bench.c", "bench.c", "--", script).returncode == 2


def test_update_keeps_a_link_and_the_mode(benchgrind, script):
    real = benchgrind.folder / "real.json"
    real.write_text("<<<<<<<")
    real.chmod(0o640)
    (benchgrind.folder / "link.json").symlink_to("real.json")
    assert benchgrind("check", "--update", "link.json", "--", script, "spin,a").returncode == 0
    assert list(by_name(benchgrind.read("real.json"))) == ["a"]
    assert real.stat().st_mode & 0o777 == 0o640


def test_run_shows_the_change_since_the_last_run_of_the_same_command(benchgrind, script):
    def change(size, *words):
        done = benchgrind("run", *words, script, "input,a", input="x" * size)
        assert done.returncode == 0, done.stderr
        new, old = re.search(r"Instructions: +(\d+)\|?(\d*)", done.stdout).groups()
        return int(new) - int(old) if old else None

    assert change(100, "--save-baseline", "../feature/x") is None
    benchgrind("run", script, "spin,a,5")
    assert change(300) == 400
    assert change(400) == 200
    assert change(400, "--sim=none") is None
    assert change(500, "--baseline", "../feature/x") == 800
    assert [path.name for path in benchgrind.folder.iterdir()] == [".benchgrind"]
    assert benchgrind("run", "--baseline=absent", script).returncode == 1
    other = ["--baseline=../feature/x", "--limit=instructions=1%", script, "spin,a,900"]
    assert benchgrind("run", *other).returncode == 3


def test_a_store_that_cannot_be_written_stops_only_a_named_baseline(benchgrind, script):
    assert benchgrind("run", "--store=/dev/null/x", script).returncode == 0
    assert benchgrind("run", "--store=/dev/null/x", "--save-baseline=a", script).returncode == 1


def test_the_program_s_output_makes_way_for_other_formats(benchgrind, script):
    assert benchgrind("run", script, "say,hello").stdout.startswith("hello\n")
    done = benchgrind("run", "--format=json", script, "say,hello")
    assert done.stderr == "hello\n" and json.loads(done.stdout)["format"] == "benchgrind"


def test_the_processes_of_a_script_add_up(benchgrind, script):
    alone = instructions(benchgrind.measure(script, "spin,a,1000"), "a")
    line = f"{script} spin,z spin,a,1000; cd /; env -i {script} child,a,2000; "
    line += f"exec {script} spin,a,3000 spin,b"
    measured = benchgrind.measure("sh", "-c", line)
    assert list(by_name(measured)) == ["z", "a", "b"]
    assert instructions(measured, "a") == 3 * alone + 2 * 1000 + 2 * 2000
    assert by_name(measured)["a"]["calls"] == 3
    assert measured["command"] == ["sh", "-c", line] and "process" not in measured
    for costs in [measured["total"], *measured["regions"]]:
        assert (
            sum(row["counts"][0] for row in costs["functions"]) == costs["metrics"]["instructions"]
        )


def test_a_function_need_only_be_in_one_program_of_a_script(benchgrind, script):
    measured = benchgrind.measure("--function=spin", "sh", "-c", f"{script} plain,,500; true")
    assert instructions(measured, "spin") == 2 * 500 + 1


def test_a_moved_install_and_stray_settings_change_nothing(benchgrind, script, tmp_path):
    expected = benchgrind.measure(script, "environment,a")
    prefix = tmp_path / "a rather 100%p odd place"
    shutil.copytree(TOOL_DIR, prefix / "libexec/benchgrind", symlinks=True)
    shutil.copytree(COMMAND.parent, prefix / "bin")
    (benchgrind.folder / ".valgrindrc").write_text("--no-such-option")
    stray = benchgrind.env | {"VALGRIND_LIB": "/absent", "BENCHGRIND_OPTS": "--out=moved.json"}
    command = [prefix / "bin/benchgrind", "run", script, "environment,a"]
    assert run(command, cwd=benchgrind.folder, env=stray).returncode == 0
    assert benchgrind.read("moved.json")["regions"] == expected["regions"]
    assert run(command, cwd=benchgrind.folder, env=stray | {"TMPDIR": str(prefix)}).returncode == 0


def test_verify_lists_what_moves_and_why(benchgrind, script):
    done = benchgrind("run", "--verify", script, "spin,still,99", "input,fed", input="x" * 99)
    assert done.returncode == 0 and "nothing moved" in done.stderr
    done = benchgrind("run", "--verify", script, "spin,still,99", "environment,shaky")
    assert done.returncode == 1
    # The padding is 1000 characters and its name 19, at two instructions each.
    assert re.search(r'region "shaky" moved with a larger environment.*\+2038 in spin', done.stdout)
    assert 'region "still"' not in done.stdout


def test_a_limit_on_the_total_keeps_its_functions_in_the_baseline(benchgrind, script):
    (benchgrind.folder / ".benchgrindrc").write_text("--limit total:instructions=1%")
    benchgrind("check", "--update", "b.json", script, "spin,a", "plain,,10000")
    done = benchgrind("check", "b.json", script, "spin,a", "plain,,90000")
    assert done.returncode == 3 and "+160000  spin" in done.stdout.split("(total): ")[1]


def test_a_result_that_went_missing_is_noticed(benchgrind, script):
    line = f'{script} spin,a; rm "$TMPDIR"/.benchgrind-*/*/*[0-9]; true'
    done = benchgrind("run", "sh", "-c", line)
    assert done.returncode == 1 and "the work of 1 process is missing" in done.stdout


def test_a_heap_limit_and_the_processor_model_gate_a_real_program(benchgrind, script):
    chosen = ["--sim=cpu", "--heap=yes"]
    assert (
        benchgrind("check", "--update", "b.json", *chosen, script, "allocate,a,0").returncode == 0
    )
    done = benchgrind("check", "--limit=a:allocations=0", "b.json", script, "allocate,a,3")
    assert done.returncode == 3
    assert "a: allocations is 3, above the limit of 0" in done.stdout
    assert "a: modelled_cycles rose" in done.stdout and "a: instructions rose" not in done.stdout


def test_callgrind_s_options_are_translated(benchgrind, script):
    options = ["--cache-sim=no", "--function=main", "--toggle-collect=spin"]
    measured = benchgrind.measure(*options, script, "plain,,500")
    assert (measured["setup"]["sim"], measured["setup"]["functions"]) == ("none", ["main", "spin"])
    assert instructions(measured, "spin") == 2 * 500 + 1
    assert benchgrind("check", "measured.json", script, "plain,,500").returncode == 0
