"""Signals, stray processes, kills and full disks: nothing is left, and no baseline is damaged."""

import fcntl
import io
import os
import pty
import random
import resource
import signal
import termios
import time

import pytest
from cli.harness import by_name, eventually, instructions, read_until

from support.build import run


def start_waiting(benchgrind, *words):
    command = benchgrind.start(*words, "wait", start_new_session=True)
    assert command.stdout.readline() == "ready\n"
    return command


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_program_its_children_and_then_the_command(benchgrind, script, number):
    with start_waiting(benchgrind, "check", "--update", "b.json", script, "daemon") as command:
        command.send_signal(number)
        assert command.wait(timeout=60) == -number
    assert benchgrind.leftovers() == [] and list(benchgrind.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("words", "number", "status"),
    [
        (["run"], signal.SIGTERM, 0),
        (["check", "--update", "b.json"], signal.SIGUSR1, 0),
        (["check", "--update", "b.json"], signal.SIGTERM, 1),
    ],
)
def test_the_program_may_catch_a_signal(benchgrind, script, words, number, status):
    with start_waiting(benchgrind, *words, script, "spin,a", f"catch,,{number:d}") as command:
        command.send_signal(number)
        assert command.wait(timeout=60) == status


@pytest.mark.parametrize("kill", [os.kill, os.killpg])
def test_nothing_outlives_a_killed_command(benchgrind, script, kill):
    with start_waiting(benchgrind, "run", script, "daemon") as command:
        assert len(benchgrind.processes()) >= 3
        kill(command.pid, signal.SIGKILL)
    assert eventually(lambda: benchgrind.leftovers() == [])


def test_the_search_for_leftovers_passes_over_a_process_that_ends(benchgrind, script, monkeypatch):
    def losing_first_process(call):
        def looked_up(path, *rest, **keys):
            if str(path).startswith("/proc/1/"):
                raise ProcessLookupError(path)
            return call(path, *rest, **keys)

        return looked_up

    with start_waiting(benchgrind, "run", script) as command:
        try:
            with monkeypatch.context() as patch:
                patch.setattr(os, "stat", losing_first_process(os.stat))
                patch.setattr(io, "open", losing_first_process(io.open))
                assert command.pid in benchgrind.processes()
        finally:
            command.terminate()


def test_a_child_that_outlives_the_program_is_waited_for(benchgrind, script):
    assert list(by_name(benchgrind.measure("--linger=60", script, "orphan,late"))) == ["late"]


@pytest.mark.parametrize("depth", [1, 2])
def test_processes_with_the_same_id_are_all_counted(benchgrind, script, depth):
    sandbox = "unshare --map-root-user --pid --fork " * depth
    probe = run(["sh", "-c", sandbox + "true"])
    if probe.returncode != 0:
        pytest.skip(f"this machine gives no process id namespace: {probe.stderr.strip()}")
    line = f"{sandbox} {script} spin,a,100000; {sandbox} {script} spin,a,1000"
    measured = benchgrind.measure("sh", "-c", line)
    assert by_name(measured)["a"]["calls"] == 2
    assert 202_000 <= instructions(measured, "a") < 202_050


def test_a_fork_that_fails_is_no_lost_process(benchgrind, script):
    measured = benchgrind.measure(script, "failed-fork", "child,a,1000")
    assert 2000 <= instructions(measured, "a") < 2025


def test_a_daemon_is_killed_and_fails_the_run(benchgrind, script):
    done = benchgrind("run", "--linger=1", script, "spin,a", "daemon")
    assert done.returncode == 1 and "left processes running" in done.stdout
    assert benchgrind.leftovers() == []


def test_kills_at_random_moments_leave_the_old_baseline_or_the_new(benchgrind, script):
    def update(trips):
        return ["check", "--update", "b.json", script, f"spin,a,{trips}", f"child,b,{trips}"]

    baseline = benchgrind.folder / "b.json"
    started = time.monotonic()
    assert benchgrind(*update(200)).returncode == 0
    duration, new = time.monotonic() - started, baseline.read_bytes()
    assert benchgrind(*update(100)).returncode == 0
    old = baseline.read_bytes()
    choices = random.Random(1)
    for _ in range(12):
        baseline.write_bytes(old)
        with benchgrind.start(*update(200), start_new_session=True) as command:
            time.sleep(duration * choices.uniform(0.1, 1.1))
            kill_one(benchgrind, command.pid, choices)
            command.communicate(timeout=60)
        assert baseline.read_bytes() in ([new] if command.returncode == 0 else [old, new])
        assert eventually(lambda: benchgrind.leftovers() == [])


def kill_one(benchgrind, command, choices):
    """The command, its group, or one process of the tool."""
    number = choices.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM])
    victim = choices.choice([command, -command, None])
    try:
        if victim is None:
            tools = [
                pid for pid in benchgrind.processes() if "-linux" in os.readlink(f"/proc/{pid}/exe")
            ]
            victim, number = choices.choice(tools or [command]), signal.SIGKILL
        os.kill(victim, number)
    except (ProcessLookupError, FileNotFoundError):
        pass  # It ended first.


def limit_files_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_no_room_for_the_tool_s_result(benchgrind, script):
    (benchgrind.folder / "b.json").write_text("{old}")
    done = benchgrind(
        "check", "--update", "b.json", script, "spin,a", preexec_fn=limit_files_to(900)
    )
    assert done.returncode == 1
    assert (benchgrind.folder / "b.json").read_text() == "{old}" and benchgrind.leftovers() == []


def test_no_room_for_the_command_s_file(benchgrind, script):
    benchgrind.measure("--shard=1/1", script, "spin,a")
    (benchgrind.folder / "b.json").write_text("{old}")
    done = benchgrind("merge", "--out=b.json", "measured.json", preexec_fn=limit_files_to(900))
    assert done.returncode == 1 and "cannot write b.json: File too large" in done.stderr
    assert (benchgrind.folder / "b.json").read_text() == "{old}" and benchgrind.leftovers() == []
    done = benchgrind("check", "--update", "/dev/full", script)
    assert done.returncode == 1 and "No space left on device" in done.stderr


def test_runs_side_by_side_do_not_damage_each_other_s_files(benchgrind, script):
    words = ["run", "--out=shared.json", "--save-baseline=shared", script, "spin,a,50"]
    for command in [benchgrind.start(*words) for _ in range(4)]:
        assert command.communicate(timeout=120)[1] == "" and command.returncode == 0
    for path in benchgrind.folder.rglob("*.json"):
        assert list(by_name(benchgrind.read(path))) == ["a"]
    assert benchgrind.leftovers() == []


def test_the_program_has_the_terminal_and_its_interrupt_key(benchgrind, script):
    ours, theirs = pty.openpty()

    def take_terminal():
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)

    options = {"stdin": theirs, "stderr": theirs, "preexec_fn": take_terminal}
    words = ["run", script, "input,a", "wait"]
    with benchgrind.start(*words, start_new_session=True, **options) as command:
        assert b"measuring" in read_until(ours, b"\n")
        os.write(ours, b"typed\n\x04")
        assert command.stdout.readline() == "ready\n"
        os.write(ours, b"\x03")
        assert command.wait(timeout=60) == -signal.SIGINT
    os.close(ours)
    os.close(theirs)
    assert benchgrind.leftovers() == []
