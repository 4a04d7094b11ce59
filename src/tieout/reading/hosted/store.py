"""What outlives a process: good replies, and the count of today's calls."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock

from tieout.core.files import replacing
from tieout.reading.hosted.messages import Request
from tieout.reading.hosted.settings import Settings

_SCHEMA = 1
_LOCK_SECONDS = 30


class ReplyCache:
    """One file a reply. A file that is missing, damaged or unwritable only costs a call."""

    def __init__(self, settings: Settings) -> None:
        self._folder = settings.home / "replies"
        self._model = (settings.provider, settings.url, settings.model)

    def get(self, request: Request) -> str | None:
        try:
            record = json.loads(self._path(request).read_bytes())
            text = record["text"] if record["schema"] == _SCHEMA else None
        except (OSError, ValueError, LookupError, TypeError):
            return None
        return text if isinstance(text, str) else None

    def put(self, request: Request, text: str) -> None:
        with suppress(OSError):
            _save(self._path(request), {"schema": _SCHEMA, "text": text})

    def _path(self, request: Request) -> Path:
        identity = json.dumps([self._model, asdict(request)], sort_keys=True)
        return self._folder / f"{hashlib.sha256(identity.encode()).hexdigest()}.json"


class BudgetError(Exception):
    """No more calls may be made. The message says why."""


class Budget:
    """The calls made in each UTC day, shared by every process with the same home."""

    def __init__(self, settings: Settings) -> None:
        self._path = settings.home / "budget.json"
        self._limit = settings.max_calls_per_day

    def spend(self) -> None:
        """Count a call before it is made. A count that cannot be kept allows none."""
        today = datetime.now(UTC).date().isoformat()
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self._path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
                spent = self._spent(today)
                if spent >= self._limit:
                    raise BudgetError(
                        f"the daily budget is spent (TIEOUT_MAX_CALLS_PER_DAY is {self._limit})"
                    )
                _save(self._path, {"schema": _SCHEMA, "day": today, "calls": spent + 1})
        except OSError as failure:
            cause = failure.strerror or "it is locked"
            raise BudgetError(f"the daily budget cannot be kept in {self._path}: {cause}") from None

    def _spent(self, today: str) -> int:
        try:
            record = json.loads(self._path.read_bytes())
            return int(record["calls"]) if record["day"] == today else 0
        except FileNotFoundError:
            return 0
        except (ValueError, LookupError, TypeError):
            raise BudgetError(
                f"the daily budget in {self._path} is damaged; delete it to start over"
            ) from None


def _save(path: Path, record: dict[str, object]) -> None:
    """Atomic, and readable by its owner alone, since replies quote the notes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, private=True) as file:
        json.dump(record, file)
