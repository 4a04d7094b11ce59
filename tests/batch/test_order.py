import json
import subprocess
import sys
from contextlib import closing
from decimal import getcontext, localcontext
from itertools import count, islice
from threading import Event

import pytest

from tests.batch.running import EXAMPLES, JSON, REFERENCE, check, season, started
from tieout.checking import batch
from tieout.checking.workers import ordered, processes
from tieout.checking.workers.ordered import in_chunks, in_turns
from tieout.checking.workers.threads import Threads
from tieout.reports.rendering import as_json


def test_results_keep_their_order_when_a_later_task_ends_first():
    second_done = Event()

    def work(number):
        assert number or second_done.wait(30)
        second_done.set()
        return number

    with closing(Threads(2)) as threads:
        assert list(threads.map(work, range(20))) == list(range(20))


@pytest.mark.parametrize(("size", "most_ahead"), [(1, 6 * 128), (5_000_000, 6)])
def test_only_so_much_is_read_ahead_and_less_of_large_items(size, most_ahead):
    endless = count()
    with closing(Threads(2)) as threads:
        results = list(islice(in_chunks(threads, iter, endless, lambda _: size), 3000))
    assert results == list(range(3000))
    assert next(endless) - 3000 <= most_ahead


@pytest.mark.parametrize(("size", "most_ahead"), [(1, 127), (5_000_000, 0)])
def test_one_process_too_reads_only_so_much_ahead(size, most_ahead):
    endless = count()
    assert list(islice(in_turns(abs, endless, lambda _: size), 65)) == list(range(65))
    assert next(endless) - 65 <= most_ahead


def test_a_slow_result_does_not_wait_for_the_rest_of_its_turn(monkeypatch):
    done = []
    results = in_turns(done.append, range(9), lambda _: 1)
    next(results)
    monkeypatch.setattr(ordered, "_CHUNK_SECONDS", -1)
    next(results)
    assert done == [0, 1]


def test_results_that_are_done_outlast_an_interruption():
    def work(number):
        if number == 5:
            raise KeyboardInterrupt
        return number

    given = []
    with pytest.raises(KeyboardInterrupt):
        given.extend(in_turns(work, range(9), lambda _: 1))
    assert given == [0, 1, 2, 3, 4]


def test_threads_calculate_at_the_precision_of_their_caller():
    with closing(Threads(1)) as threads, localcontext(prec=60):
        assert list(threads.map(lambda _: getcontext().prec, [0])) == [60]


def test_a_file_is_not_read_before_it_is_wanted(tmp_path):
    results = batch.check_paths([season(tmp_path, 3)], "tables")
    next(results)
    (tmp_path / "0001.txt").unlink()
    assert [checked.results[0].status for checked in results] == ["error", "checked"]


@pytest.mark.parametrize("form", ["csv", "table"])
def test_two_jobs_write_what_one_does(tmp_path, form):
    (season(tmp_path / "season", 12) / "0005.txt").write_text("not a case")
    arguments = (EXAMPLES / "aid", tmp_path / "season", "missing", "--reader", "keywords", "--format", form)
    one, two = (
        check(*arguments, "--jobs", jobs, "--summary", tmp_path / f"summary-{jobs}") for jobs in (1, 2)
    )
    assert (two.exit_code, two.stdout, two.stderr) == (2, one.stdout, one.stderr)
    assert "S-11" in two.stdout and "0005.txt: error" in two.stderr
    assert (tmp_path / "summary-2").read_text() == (tmp_path / "summary-1").read_text() != ""


@pytest.mark.skipif(sys.platform == "win32", reason="there is no /dev/stdin")
def test_a_piped_case_reaches_the_workers(tmp_path):
    arguments = (season(tmp_path, 2), "/dev/stdin", *JSON, "--jobs", 2)
    with started(*arguments, stdin=subprocess.PIPE) as process:
        rows = process.communicate(REFERENCE.encode(), timeout=120)[0].splitlines()
    assert [json.loads(row)["case"] for row in rows] == ["S-0", "S-1", "GSF-0001"]


@pytest.mark.parametrize(("worth_seconds", "pools"), [(60, []), (0, [4])])
def test_every_core_is_used_only_when_the_batch_pays_for_them(tmp_path, monkeypatch, worth_seconds, pools):
    sizes = []
    monkeypatch.setattr(processes, "Processes", lambda slots: sizes.append(slots) or Threads(slots))
    monkeypatch.setattr(batch, "cores", lambda: 4)
    monkeypatch.setattr(batch, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(batch, "_WORTH_WORKERS_SECONDS", worth_seconds)
    results = batch.Batch([season(tmp_path, 10)], "tables").run(as_json, jobs=None)
    assert [each.source for each in results] == sorted(map(str, tmp_path.iterdir()))
    assert sizes == pools


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--jobs", 2, "--scheduler", "tcp://127.0.0.1:1"), "drop one"),
        (("--format", "html", "--workspace", "board"), "gives only rows"),
        (("--scheduler", ""), "needs"),
        (("--jobs", 0), "--jobs"),
    ],
)
def test_options_that_cannot_be_met_are_refused(options, message):
    done = check(EXAMPLES / "grain", *JSON, *options)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr
