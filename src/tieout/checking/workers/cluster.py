"""The workers of a Dask cluster. A task carries all that it needs, so they share no disk with us."""

import logging
import pickle
import time
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, Generic

import tieout
from tieout.checking.workers.ordered import R, WorkersError

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2
_SAME_EVERYWHERE = "install the same tieout on the scheduler and on every worker"


class Cluster:
    """The scheduler runs a lost task again elsewhere. Tasks write nothing, so a second run does no harm."""

    def __init__(self, address: str) -> None:
        if not address.strip():  # Dask would start a cluster of its own
            raise WorkersError("--scheduler needs an address, such as tcp://127.0.0.1:8786")
        try:
            from distributed import Client
        except ImportError:
            raise WorkersError(
                "--scheduler needs Dask; install it with: pip install 'tieout[dask]'"
            ) from None
        # It logs tracebacks for faults that it recovers from, and for those that we report ourselves.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as failure:
            raise WorkersError(f"no Dask scheduler answers at {address}: {failure}") from None
        self._threads, self._counted = 0, float("-inf")

    @property
    def slots(self) -> int:
        """Workers come and go. While there are none, the first tasks wait for one."""
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            self._threads, self._counted = sum(_reported(self._client.nthreads).values()), time.monotonic()
        return max(self._threads, 1)

    def submit(self, task: Callable[[], R]) -> "_Remote[R]":
        errand = _Errand(task, tieout.__version__)
        return _Remote(_reported(lambda: self._client.submit(errand, pure=False)))

    def close(self) -> None:
        self._client.close()


class _Errand(Generic[R]):
    """Refuses to run on another release, whose figures could differ. Dask does not look inside it."""

    def __init__(self, task: Callable[[], R], release: str) -> None:
        # Packed until the release is known, since another might lack the task's classes and die unpacking it.
        self.task, self.release = pickle.dumps(task), release

    def __repr__(self) -> str:
        return "tieout"  # Dask names the task by this, and logs it: no record may be in it

    def __call__(self) -> R:
        if (here := tieout.__version__) != self.release:
            raise WorkersError(f"a worker has tieout {here}, and this is {self.release}; {_SAME_EVERYWHERE}")
        task: Callable[[], R] = pickle.loads(self.task)
        return task()


class _Remote(Generic[R]):
    def __init__(self, future: Any) -> None:
        self._future = future

    def result(self) -> R:
        result: R = _reported(self._future.result)
        self._future.release()
        return result


def _reported(call: Callable[[], R]) -> R:
    try:
        return call()
    except WorkersError:
        raise
    except (CancelledError, OSError):
        raise WorkersError("the connection to the Dask scheduler was lost") from None
    except Exception as failure:  # Dask passes on whatever was raised, wherever that was
        cause = f"{type(failure).__name__}: {failure}"
        raise WorkersError(f"the cluster could not run the batch ({cause}); {_SAME_EVERYWHERE}") from None
