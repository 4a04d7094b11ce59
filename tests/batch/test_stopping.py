import os
import signal
import sys

import pytest

from tests.batch.running import JSON, season, started

psutil = pytest.importorskip("psutil", reason="psutil, which comes with the dask extra, finds the workers")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="these tests send POSIX signals")

A_SECOND_THREAD = "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start()"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return season(tmp_path_factory.mktemp("season"), 2000)


@pytest.fixture(params=["forked", "spawned"])
def mid_run(folder, request, tmp_path):
    """The command with two jobs, once it has written a row; and its workers. A thread rules out a fork."""
    if request.param == "spawned":
        (tmp_path / "sitecustomize.py").write_text(A_SECOND_THREAD)
    with started(folder, *JSON, "--jobs", 2, env={"PYTHONPATH": str(tmp_path)}) as process:
        assert process.stdout.readline().startswith(b'{"schema": 1, "case": "S-0"')
        children = {child: " ".join(child.cmdline()) for child in psutil.Process(process.pid).children()}
        workers = [child for child, command in children.items() if "resource_tracker" not in command]
        spawned = request.param == "spawned" or sys.platform != "linux"
        assert ["spawn_main" in children[each] for each in workers] == [spawned, spawned]
        yield process, workers


def ending(process):
    """The exit status and what was said besides warnings. The pipes close only once every worker has gone."""
    errors = process.communicate(timeout=120)[1].decode()
    return process.returncode, [line for line in errors.splitlines() if ": warning: " not in line]


def test_ctrl_c_stops_everything_and_says_how_far_it_got(mid_run):
    process, _ = mid_run
    os.killpg(process.pid, signal.SIGINT)
    status, [said] = ending(process)
    assert status == 130
    assert said.startswith("Stopped after ") and said.endswith(" of 2,000.")


def test_a_closed_pipe_ends_the_run_quietly(mid_run):
    process, _ = mid_run
    process.stdout.close()
    assert ending(process) == (141, [])


def test_a_killed_worker_is_an_error_and_not_a_hang(mid_run):
    process, workers = mid_run
    workers[0].kill()
    assert ending(process) == (2, ["error: a worker process died, perhaps for want of memory; try --jobs 1"])


def test_workers_do_not_outlive_a_killed_command(mid_run):
    process, _ = mid_run
    process.kill()
    assert ending(process) == (-signal.SIGKILL, [])
