"""Real programs on seeded input. At scale 1 each takes two seconds or more under Cachegrind."""

import random
from collections.abc import Callable
from pathlib import Path

from support.build import INCLUDE, ROOT, Word, compile_program, run

PROGRAMS = ROOT / "tests/bench/programs"


def text_file(folder: Path, size: float) -> Path:
    """Lines of made-up words, some far more common than others."""
    path = folder / f"text-{int(size)}"
    if not path.exists():
        chance = random.Random(1)
        letters = "eeettaaooiinnsshrdlucmfwypvbgkqjxz"
        words = ["".join(chance.choices(letters, k=chance.randint(2, 10))) for _ in range(5000)]
        chosen = chance.choices(words, [1 / rank for rank in range(1, 5001)], k=int(size / 7))
        path.write_text(
            "".join(" ".join(chosen[i : i + 6]) + "\n" for i in range(0, len(chosen), 6))
        )
    return path


def gzip(folder: Path, scale: float) -> list[Word]:
    return ["gzip", "-6", "-c", text_file(folder, 3e6 * scale)]


def xz(folder: Path, scale: float) -> list[Word]:
    return ["xz", "-2", "-T1", "-c", text_file(folder, 1.5e6 * scale)]


def sort(folder: Path, scale: float) -> list[Word]:
    return ["sort", "--parallel=1", "-S", "256M", text_file(folder, 16e6 * scale)]


def sqlite3(folder: Path, scale: float) -> list[Word]:
    script = f"""
        create table t(id integer primary key, name text, score integer);
        with recursive n(i) as (select 1 union all select i + 1 from n where i < {int(4e4 * scale)})
        insert into t select i, 'name' || (i * 7919 % 10007), i * 31 % 1000 from n;
        create index by_name on t(name);
        select count(*), sum(score) from t group by name order by 2 desc limit 3;
        select count(*) from t a join t b on a.score = b.id where a.name like '%12%';"""
    return ["sqlite3", "-init", "/dev/null", ":memory:", script]


def perl(folder: Path, scale: float) -> list[Word]:
    script = f"""
        my %count;
        $count{{'key' . ($_ * 7919 % 20011)}} += length for 1 .. {int(3e5 * scale)};
        print scalar(grep {{ /1.*7/ }} sort keys %count), "\\n";"""
    return ["perl", "-e", script]


def python3(folder: Path, scale: float) -> list[Word]:
    script = f"""
import json
rows = [dict(id=i, name=f"row{{i * 7919 % 1009}}") for i in range(2000)]
for _ in range({max(1, int(30 * scale))}):
    rows = sorted(json.loads(json.dumps(rows)), key=lambda row: row["name"])
print(len(rows))"""
    return ["/usr/bin/python3", "-S", "-c", script]


def compiler(folder: Path, scale: float) -> list[Word]:
    source = folder / "index.i"
    run(["gcc", "-E", f"-I{INCLUDE}", PROGRAMS / "index.c", "-o", source], check=True)
    cc1 = run(["gcc", "-print-prog-name=cc1"]).stdout.strip()
    return [cc1, "-quiet", "-O2", "-fpreprocessed", source, "-o", folder / "index.s"]


def stencil(folder: Path, scale: float) -> list[Word]:
    program = compile_program(PROGRAMS / "stencil.c", folder / "stencil")
    return [program, str(max(1, int(4 * scale)))]


def index(folder: Path, scale: float) -> list[Word]:
    program = compile_program(PROGRAMS / "index.c", folder / "index")
    return [program, str(max(1, int(10 * scale)))]


Workload = Callable[[Path, float], list[Word]]

WORKLOADS: dict[str, Workload] = {
    workload.__name__: workload
    for workload in (gzip, xz, sqlite3, perl, sort, stencil, index, python3, compiler)
}
