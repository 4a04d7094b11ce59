"""Many paths, checked in the order given and in constant memory."""

import os
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from tieout.checking.items import Found, Item, bytes_held, find, opened
from tieout.checking.pipeline import Each, check_bundle
from tieout.checking.results import Checked, Result
from tieout.checking.workers.ordered import WorkersError, in_chunks, in_turns
from tieout.intake.bundles import StrPath, discover_as_text, read_file
from tieout.reading.reader import Reader, make_reader

if TYPE_CHECKING:
    from tieout.checking.workers.cluster import Cluster
    from tieout.checking.workers.processes import Processes

R = TypeVar("R")

SCHEME_FILE = "scheme.toml"

# The pace is measured for a moment, and workers are started if enough is left to pay for starting them.
_TRIAL_SECONDS = 0.2
_WORTH_WORKERS_SECONDS = 2.0


def scheme_files(scheme: StrPath | None) -> dict[str, bytes]:
    """A scheme that the user names joins the files of every case."""
    return {SCHEME_FILE: read_file(Path(scheme))} if scheme else {}


def check_paths(
    paths: Iterable[StrPath], reader_name: str, scheme: StrPath | None = None
) -> Iterator[Checked]:
    return Batch(paths, reader_name, scheme).run(whole, read_ahead=False)


def whole(checked: Checked) -> Checked:
    return checked


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Batch:
    """One run over some paths. Another thread may watch `total` and the counts."""

    def __init__(self, paths: Iterable[StrPath], reader_name: str, scheme: StrPath | None = None) -> None:
        self.reader = make_reader(reader_name)
        self._paths, self._extra_files = list(paths), scheme_files(scheme)
        self.paths_done = 0
        self.cases_done = 0  # in this process, which shows the progress through a roster

    @cached_property
    def total(self) -> int:
        return sum(1 for _ in discover_as_text(self._paths))

    def items(self) -> Iterator[Item[R]]:
        return self._opened(find(self._paths, self._extra_files))

    def _opened(self, found: Iterator[Found[R]]) -> Iterator[Item[R]]:
        return (opened(self._extra_files, each) for each in found)

    def run(
        self,
        finish: Callable[[Checked], R],
        *,
        jobs: int | None = 1,
        scheduler: str | None = None,
        items: Iterator[Item[R]] | None = None,
        read_ahead: bool = True,
    ) -> Generator[R, None, None]:
        """What `finish` makes of each path. It runs beside the check, so no graph need leave a worker.

        With `jobs` None, every core is used once the batch has shown that it will pay for them.
        """
        found: Iterator[Found[R]] = items or find(self._paths, self._extra_files)
        if threads := getattr(self.reader, "concurrency", None):
            if scheduler is not None:
                raise WorkersError(
                    f"the {self.reader.name} reader keeps its key and its budget on this machine, "
                    "so it cannot be used with --scheduler"
                )
            results = self._on_threads(finish, self._opened(found), threads)
        elif scheduler is not None:
            from tieout.checking.workers.cluster import Cluster

            results = self._elsewhere(Cluster(scheduler), finish, self._opened(found))
        else:
            results = self._on_cores(finish, found, jobs, read_ahead)
        with closing(results):
            for result in results:
                self.paths_done += 1
                yield result

    def _on_threads(
        self, finish: Callable[[Checked], R], items: Iterator[Item[R]], threads: int
    ) -> Generator[R, None, None]:
        """A roster's thread waits for its cases, so they have a pool of their own."""
        from tieout.checking.workers.threads import Threads

        with closing(Threads(threads)) as for_paths, closing(Threads(threads)) as for_cases:
            each = partial(self._counting, for_cases.map)
            yield from for_paths.map(partial(_check, self.reader, finish, each=each), items)

    def _on_cores(
        self, finish: Callable[[Checked], R], found: Iterator[Found[R]], jobs: int | None, read_ahead: bool
    ) -> Generator[R, None, None]:
        here = partial(_check, self.reader, finish, each=partial(self._counting, map))
        items = self._opened(found)
        if jobs is None and cores() > 1:
            yield from self._until_workers_pay(map(here, items))
        workers = cores() if jobs is None else jobs
        if workers > 1 and (left := self.total - self.paths_done) > 1:
            from tieout.checking.workers.processes import Processes

            yield from self._elsewhere(Processes(min(workers, left)), finish, found)
        else:
            yield from in_turns(here, items, bytes_held) if read_ahead else map(here, items)

    def _until_workers_pay(self, results: Iterator[R]) -> Iterator[R]:
        """The first path sets no pace: it bears the cost of loading code and models."""
        yield from islice(results, 1)
        started = time.perf_counter()
        for timed, result in enumerate(results, 1):
            yield result
            spent = time.perf_counter() - started
            if (
                spent > _TRIAL_SECONDS
                and spent / timed * (self.total - self.paths_done) > _WORTH_WORKERS_SECONDS
            ):
                return

    def _elsewhere(
        self, workers: "Processes | Cluster", finish: Callable[[Checked], R], found: Iterator[Found[R]]
    ) -> Generator[R, None, None]:
        work = partial(_check_on_worker, self.reader.name, finish, self._extra_files)
        with closing(workers):
            yield from in_chunks(workers, work, found, bytes_held)

    def _counting(self, each: Each, work: Callable[[Any], Result], cases: Iterable[Any]) -> Iterator[Result]:
        for result in each(work, cases):
            self.cases_done += 1
            yield result


def _check(reader: Reader, finish: Callable[[Checked], R], item: Item[R], each: Each = map) -> R:
    bundle = item.bundle
    if item.known is not None:
        return item.known
    if item.problems:
        return finish(Checked(bundle, [Result(bundle.name, None, bundle.source, reader.name, item.problems)]))
    return finish(check_bundle(bundle, reader, each))


def _check_on_worker(
    reader_name: str,
    finish: Callable[[Checked], R],
    extra_files: Mapping[str, bytes],
    chunk: Sequence[Found[R]],
) -> Iterator[R]:
    items = (opened(extra_files, each) for each in chunk)
    return in_turns(partial(_check, make_reader(reader_name), finish), items, bytes_held)
