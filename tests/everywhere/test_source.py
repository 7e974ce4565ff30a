"""From a clone of a git URL; with clang and lld; and `make distcheck`."""

import shutil

from install.user import (
    JOBS,
    WITH_VALGRIND,
    assert_measures_and_gates,
    copy_checkout,
    ordinary_user,
    public_folder,
    succeed,
    unpack_release,
)


def test_an_ordinary_user_installs_from_a_clone_and_deletes_it():
    user = ordinary_user()
    with public_folder() as folder:
        origin = copy_checkout(folder / "origin")
        identity = ["-c", "user.name=test", "-c", "user.email="]
        for words in [["init"], ["add", "."], [*identity, "commit", "-m", "All"]]:
            succeed(["git", *words], cwd=origin)
        succeed(["git", "clone", f"file://{origin}", folder / "clone"])
        if user:
            succeed(["chown", "-R", str(user["user"]), folder / "clone"])

        script = f"""autoreconf -fi && mkdir build && cd build &&
            ../configure --prefix={folder}/prefix {WITH_VALGRIND} && make {JOBS} && make install"""
        succeed(["sh", "-c", script], cwd=folder / "clone", **user)
        assert succeed(["git", "status", "--porcelain"], cwd=folder / "clone", **user) == ""
        shutil.rmtree(folder / "clone")
        shutil.rmtree(origin)
        assert_measures_and_gates(folder / "prefix", **user)


def test_clang_and_lld(tmp_path):
    source = unpack_release(tmp_path)
    flags = ["CC=clang", "CFLAGS=-O2 -flto=thin -gdwarf-4", "LDFLAGS=-fuse-ld=lld"]
    succeed(["./configure", f"--prefix={tmp_path}/prefix", WITH_VALGRIND, *flags], cwd=source)
    succeed(["make", JOBS, "install"], cwd=source)
    assert_measures_and_gates(tmp_path / "prefix")


def test_distcheck(tmp_path):
    source = unpack_release(tmp_path)
    succeed(["./configure", WITH_VALGRIND], cwd=source)
    printed = succeed(
        ["make", JOBS, "distcheck", "DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0"], cwd=source
    )
    assert "archives ready for distribution" in printed
