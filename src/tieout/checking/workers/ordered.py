"""Keeps workers busy a bounded way ahead of the reader of their results, who gets them in input order."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")
V = TypeVar("V", covariant=True)

# A chunk is long enough to pay for its journey, and short enough to be shared out evenly and lost cheaply.
_CHUNK_SECONDS = 0.1
_CHUNK_ITEMS = 128
_CHUNK_BYTES = 4_000_000
_CHUNKS_AHEAD = 3  # for each slot


class WorkersError(Exception):
    """The workers cannot go on. The message says why."""


class Pending(Protocol[V]):
    def result(self) -> V: ...


class Workers(Protocol):
    @property
    def slots(self) -> int:
        """How many tasks can run at once."""

    def submit(self, task: Callable[[], R]) -> Pending[R]: ...


def in_order(workers: Workers, tasks: Iterable[Callable[[], R]]) -> Iterator[R]:
    waiting: deque[Pending[R]] = deque()
    for task in tasks:
        waiting.append(workers.submit(task))
        if len(waiting) >= _CHUNKS_AHEAD * workers.slots:
            yield waiting.popleft().result()
    while waiting:
        yield waiting.popleft().result()


def in_chunks(
    workers: Workers, work: Callable[[Sequence[T]], Iterable[R]], items: Iterable[T], size: Callable[[T], int]
) -> Iterator[R]:
    """`work` maps a chunk. Chunks start at one item and grow to suit the pace; `size` is in bytes."""
    remaining, most = iter(items), 1

    def tasks() -> Iterator[Callable[[], tuple[list[R], float]]]:
        while chunk := _take(islice(remaining, most), size):
            yield partial(_timed, work, chunk)

    for results, seconds in in_order(workers, tasks()):
        in_time = int(len(results) * _CHUNK_SECONDS / seconds) if seconds else _CHUNK_ITEMS
        most = max(1, min(in_time, 2 * most, _CHUNK_ITEMS))
        yield from results


def in_turns(work: Callable[[T], R], items: Iterable[T], size: Callable[[T], int]) -> Iterator[R]:
    """Like `map`, in this thread. Reading, work and writing each go faster when they have a run of items.

    Turns grow while the items are quick. Results that are done do not wait long, and outlast a Ctrl-C.
    """
    remaining, most = iter(items), 1
    while chunk := _take(islice(remaining, most), size):
        most = min(2 * most, _CHUNK_ITEMS)
        done: list[R] = []
        since = time.perf_counter()
        for item in chunk:
            try:
                done.append(work(item))
            except KeyboardInterrupt:
                yield from done
                raise
            if time.perf_counter() - since > _CHUNK_SECONDS:
                yield from done
                most, done, since = len(done), [], time.perf_counter()
        yield from done


def _take(items: Iterable[T], size: Callable[[T], int]) -> list[T]:
    chunk, room = [], _CHUNK_BYTES
    for item in items:
        chunk.append(item)
        room -= size(item)
        if room <= 0:
            break
    return chunk


def _timed(work: Callable[[Sequence[T]], Iterable[R]], chunk: Sequence[T]) -> tuple[list[R], float]:
    started = time.perf_counter()
    return list(work(chunk)), time.perf_counter() - started
