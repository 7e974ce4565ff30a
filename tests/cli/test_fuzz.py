"""Fuzzes the parsers under sanitizers. For a long run, set BENCHGRIND_FUZZ=SEED,ROUNDS.

An input that fails is left as last-input in the test's folder: keep it in findings/.
"""

import os
from pathlib import Path

from support.build import BUILD, ROOT, SANITIZERS, make_variable, run

HERE = Path(__file__).parent


def build_fuzzer(folder):
    names = make_variable("bin_benchgrind_SOURCES") + make_variable("nodist_bin_benchgrind_SOURCES")
    names = [name for name in names if name.endswith(".c") and not name.endswith("/main.c")]
    sources = [ROOT / name if (ROOT / name).exists() else BUILD / name for name in names]
    flags = [
        "-g",
        "-D_GNU_SOURCE",
        '-DBINDIR=""',
        '-DTOOLDIR=""',
        f"-I{BUILD}",
        f"-I{ROOT}/bench-tool",
    ]
    libraries = make_variable("JANSSON_CFLAGS") + make_variable("bin_benchgrind_LDADD")
    done = run(
        ["gcc", *SANITIZERS, *flags, "-o", folder / "fuzz", HERE / "fuzz.c", *sources, *libraries]
    )
    assert done.returncode == 0, done.stderr
    return folder / "fuzz"


def test_no_input_breaks_a_parser_or_what_follows_it(tmp_path):
    seed, rounds = os.environ.get("BENCHGRIND_FUZZ", "1,500").split(",")
    fuzzer, seeds = build_fuzzer(tmp_path), sorted(HERE.glob("seeds/*"))
    done = run([fuzzer, seed, "0", seeds[0], *HERE.glob("findings/*")], cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    done = run([fuzzer, seed, rounds, *seeds], cwd=tmp_path, timeout=None)
    assert done.returncode == 0, f"{tmp_path}/last-input\n{done.stderr}"
    accepted = [int(line.split()[1]) for line in done.stdout.splitlines()]
    assert len(accepted) == len(seeds) and all(1 < count < int(rounds) for count in accepted)
