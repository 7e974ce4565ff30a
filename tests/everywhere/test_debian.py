"""The Debian package. It is unpacked rather than installed, which leaves the machine alone."""

import shutil

import pytest

from install.user import (
    TOOL_NAME,
    assert_measures_and_gates,
    files_under,
    ordinary_user,
    public_folder,
    succeed,
    unpack_release,
)
from support.build import run

pytestmark = pytest.mark.xdist_group("debian")


@pytest.fixture(scope="module")
def package():
    with public_folder() as folder:
        source = unpack_release(folder)
        build = ["dpkg-buildpackage", "--build=binary", "--no-sign"]
        succeed(build, cwd=source, env={"DEB_BUILD_OPTIONS": "nocheck"})
        shutil.rmtree(source)
        (path,) = folder.glob("benchgrind_*.deb")
        succeed(["dpkg-deb", "--extract", path, folder / "root"])
        yield path


def test_it_measures_and_gates_for_an_ordinary_user(package):
    assert_measures_and_gates(package.parent / "root/usr", **ordinary_user())


def test_it_links_the_tool_among_valgrinds_and_owns_none_of_their_files(package):
    root = package.parent / "root"
    link = root / "usr/libexec/valgrind" / TOOL_NAME
    assert link.resolve(strict=True).parent == root / "usr/libexec/benchgrind"
    theirs = succeed(["dpkg-query", "--listfiles", "valgrind"]).splitlines()
    assert {f"/{name}" for name in files_under(root)}.isdisjoint(theirs)


def test_it_accepts_this_release_of_valgrind_and_not_the_next(package):
    assert "Inst benchgrind" in succeed(["apt-get", "--simulate", "install", package])
    depends = succeed(["dpkg-deb", "--field", package, "Depends"])
    bound = depends.split("valgrind (<< ")[1].split(")")[0]
    installed = succeed(["dpkg-query", "-W", "-f", "${Version}", "valgrind"])
    major, minor, _ = installed.split(".", 2)
    for version, accepted in [(f"{installed}+b1", True), (f"{major}.{int(minor) + 1}.0-1", False)]:
        assert (
            run(["dpkg", "--compare-versions", version, "<<", bound]).returncode == 0
        ) == accepted
