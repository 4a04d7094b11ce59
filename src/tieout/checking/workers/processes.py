"""Worker processes that stop at once when told to, and never outlive the process that started them.

The standard pools do neither: one hangs when a worker is killed, and the other finishes its queue first.
"""

import gc
import multiprocessing
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from tieout.checking.workers.ordered import R, WorkersError
from tieout.checking.workers.threads import Threads

if TYPE_CHECKING:
    from multiprocessing.context import ForkContext, SpawnContext


def _context() -> "SpawnContext | ForkContext":
    """A forked child is ready at once, but would inherit the locks of other threads, such as the model's."""
    with suppress(OSError):
        if sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1:
            return multiprocessing.get_context("fork")
    return multiprocessing.get_context("spawn")


class Processes:
    """Each process is driven by a thread, which sends it one task and waits for the result."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._threads = Threads(slots)
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._ends: list[Connection] = []
        self._processes = [self._start() for _ in range(slots)]

    def _start(self) -> multiprocessing.process.BaseProcess:
        context = _context()
        ours, theirs = context.Pipe()
        self._ends.append(ours)
        inherited = self._ends if context.get_start_method() == "fork" else []
        process = context.Process(target=_serve, args=(theirs, inherited, gc.get_threshold()), daemon=True)
        # Ctrl-C reaches every process in the terminal. A child inherits this, and so ignores it from birth.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            process.start()
        except OSError as failure:
            raise WorkersError(f"a worker cannot be started ({failure.strerror}); try fewer --jobs") from None
        finally:
            signal.signal(signal.SIGINT, handler)
            theirs.close()
        self._idle.put(ours)
        return process

    def submit(self, task: Callable[[], R]) -> Future[R]:
        return self._threads.submit(partial(self._run, task))

    def _run(self, task: Callable[[], R]) -> R:
        connection = self._idle.get()
        try:
            connection.send(task)
            result: R = connection.recv()
        except (EOFError, OSError):
            raise WorkersError("a worker process died, perhaps for want of memory; try --jobs 1") from None
        finally:
            self._idle.put(connection)
        return result

    def close(self) -> None:
        self._threads.close()
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.join()


def _serve(connection: Connection, inherited: list[Connection], gc_threshold: tuple[int, int, int]) -> None:
    for end in inherited:  # held open here, the parent's ends would hide its death
        end.close()
    gc.set_threshold(*gc_threshold)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Windows it is not inherited
    with suppress(EOFError, ConnectionError):  # the parent has gone
        while True:
            connection.send(connection.recv()())
