"""A real scheduler and two workers, as processes on loopback that cannot see the cases' folder."""

import json
import pickle
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from tests.batch.running import JSON, check, season, started
from tieout.checking import batch
from tieout.checking.workers import cluster
from tieout.checking.workers.ordered import WorkersError

needs_dask = pytest.mark.skipif(not find_spec("distributed"), reason="the dask extra is not installed")
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def until(condition):
    deadline = time.monotonic() + 240
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture
def dask(tmp_path_factory):
    """A client, and each of the cluster's processes by name."""
    from distributed import Client

    home = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(program, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *LOOPBACK, *options]
            command += ["--scheduler-file", "scheduler.json"]
            process = stack.enter_context(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        options = ("--nthreads", "1", "--no-nanny", "--local-directory", ".")
        workers = {name: start("worker", "--name", name, *options) for name in ("a", "b")}
        record = home / "scheduler.json"
        address = json.loads(until(lambda: record.exists() and record.read_text()))["address"]
        client = stack.enter_context(Client(address, timeout=120, set_as_default=False))
        client.wait_for_workers(2, timeout=240)
        yield client, workers | {"scheduler": scheduler}


@needs_dask
def test_a_killed_worker_loses_and_doubles_nothing_and_a_killed_scheduler_is_an_error(
    tmp_path, monkeypatch, dask
):
    client, processes = dask
    monkeypatch.chdir(tmp_path)
    (season(tmp_path / "season", 600) / "0450.txt").write_text("not a case")
    alone = check("season", *JSON, "--jobs", 1)

    def holder():
        """A worker that has rows which the command has not fetched, or is still making them."""
        busy = {**client.has_what(), **{key: tasks for key, tasks in client.processing().items() if tasks}}
        names = {key: each["name"] for key, each in client.scheduler_info()["workers"].items()}
        return next((names[key] for key, tasks in busy.items() if len(tasks) > 1), None)

    with (
        (tmp_path / "errors").open("wb") as errors,
        started("season", *JSON, "--scheduler", client.scheduler.address, stderr=errors) as process,
    ):
        first = [process.stdout.readline() for _ in range(40)]
        processes[until(holder)].kill()
        assert process.poll() is None
        rest = process.communicate(timeout=240)[0]
    assert b"".join([*first, rest]) == alone.stdout_bytes
    assert (process.returncode, len(alone.stdout.splitlines())) == (2, 600)
    assert (tmp_path / "errors").read_text() == alone.stderr
    assert len(client.nthreads()) == 1

    with started("season", *JSON, "--scheduler", client.scheduler.address) as process:
        process.stdout.readline()
        processes["scheduler"].kill()
        said = process.communicate(timeout=240)[1].decode().splitlines()
    lost = "error: the connection to the Dask scheduler was lost"
    assert (process.returncode, [line for line in said if ": warning: " not in line]) == (2, [lost])


@needs_dask
def test_a_scheduler_that_does_not_answer_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        done = check(season(tmp_path, 1), *JSON, "--scheduler", address)
    assert (done.exit_code, done.stdout) == (2, "")
    assert done.stderr.startswith(f"error: no Dask scheduler answers at {address}")


def test_without_the_extra_it_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    done = check(season(tmp_path, 1), *JSON, "--scheduler", "tcp://127.0.0.1:1")
    assert (done.exit_code, "pip install 'tieout[dask]'" in done.stderr) == (2, True)


def test_a_worker_with_another_release_refuses_the_work_even_if_it_could_not_unpack_it(monkeypatch):
    sent = pickle.dumps(cluster._Errand(batch.cores, "0.0.0"))
    monkeypatch.delattr(batch, "cores")
    with pytest.raises(WorkersError, match="install the same tieout"):
        pickle.loads(sent)()
