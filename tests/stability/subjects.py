"""The programs that are shaken, and the edits that none of their regions executes."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from support.build import INCLUDE, run

SOURCES = Path(__file__).parent / "programs"


@dataclass(frozen=True)
class Edit:
    macro: str = "UNEDITED"
    size: int = 1
    reverse_link_order: bool = False


EDITS = {
    "code": Edit("EDIT_CODE", 1237),
    "strings": Edit("EDIT_STRINGS", 45),
    "globals": Edit("EDIT_GLOBALS", 1111),
    "stack frames": Edit("EDIT_FRAMES", 1000),
    "earlier allocations": Edit("EDIT_HEAP", 1000),
    "link order": Edit(reverse_link_order=True),
}
MORE_WORK = Edit("MORE_WORK")


def check(*command: str | Path) -> None:
    done = run(command)
    assert done.returncode == 0, done.stderr


def compile_objects(names: list[str], folder: Path, edit: Edit, headers: Path) -> list[Path]:
    folder.mkdir(parents=True)
    flags = ["-O2", "-gdwarf-4", f"-I{headers}", f"-D{edit.macro}={edit.size}"]
    for name in names:
        check("gcc", *flags, "-c", "-o", folder / f"{name}.o", SOURCES / name)
    return [folder / f"{name}.o" for name in names][:: -1 if edit.reverse_link_order else 1]


def build_c(folder: Path, edit: Edit, headers: Path) -> Path:
    objects = compile_objects(["main.c", "compute.c", "system.c"], folder, edit, headers)
    check("gcc", "-pthread", "-o", folder / "program", *objects)
    return folder / "program"


def build_cxx(folder: Path, edit: Edit, headers: Path) -> Path:
    objects = compile_objects(["main.c", "containers.cc"], folder, edit, headers)
    check("g++", "-pthread", "-o", folder / "program", *objects)
    return folder / "program"


def build_rust(folder: Path, edit: Edit, headers: Path) -> Path:
    (markers,) = compile_objects(["markers.c"], folder, edit, headers)
    flags = ["-O", "--edition=2021", f"--cfg={edit.macro}", f"-Clink-arg={markers}"]
    if edit.reverse_link_order:
        flags.append("-Clink-arg=-Wl,--sort-section=name")
    check("rustc", *flags, "-o", folder / "program", SOURCES / "collections.rs")
    return folder / "program"


@dataclass(frozen=True)
class Subject:
    compiler: str
    builder: Callable[[Path, Edit, Path], Path]

    @property
    def available(self) -> bool:
        return shutil.which(self.compiler) is not None

    def build(self, folder: Path, edit: Edit | None = None, for_callgrind: bool = False) -> Path:
        headers = SOURCES / "callgrind" if for_callgrind else INCLUDE
        return self.builder(folder, edit or Edit(), headers)


SUBJECTS = {
    "C": Subject("gcc", build_c),
    "C++": Subject("g++", build_cxx),
    "Rust": Subject("rustc", build_rust),
}

SQL = """create table t(k, v);
with recursive n(i) as (select 1 union all select i + 1 from n where i < 2000)
insert into t select random(), hex(randomblob(8)) from n;
create index by_v on t(v); select count(*), min(v) from t;"""
PERL = 'my %h; $h{"k$_"} = $_ for 1 .. 3000; my $s; $s += $h{$_} for keys %h; print "$s\\n"'
PYTHON = "words = {f'k{i}' for i in range(3000)}; print(sum(map(len, sorted(words))))"


@dataclass(frozen=True)
class Script:
    command: list[str]
    reads: frozenset[str]  # the ways whose change the interpreter itself reads


# Each copies its environment, looks for its own file, and asks whether its output can seek.
INTERPRETERS_READ = frozenset({"long variable", "many variables", "long path", "output to a file"})

SCRIPTS = {
    "sqlite3": Script(["/usr/bin/sqlite3", ":memory:", SQL], frozenset()),
    "perl": Script(["/usr/bin/perl", "-e", PERL], INTERPRETERS_READ),
    "python3": Script(["/usr/bin/python3", "-S", "-B", "-c", PYTHON], INTERPRETERS_READ),
}
