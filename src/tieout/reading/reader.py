"""What a reader is, and the two baselines that need no model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from tieout.core.problems import Problem, warning
from tieout.core.procedure import Case, Procedure
from tieout.core.readings import Interpretation

READERS = ("tables", "keywords", "local", "llm")
DEFAULT_READER = "local"

# Neither baseline can tell whether it has missed something, so with notes on file it claims an even chance.
_BASELINE_TRUST = 0.5


@dataclass(slots=True)
class Read:
    """What a reader made of a case's notes."""

    reader: str  # the one that really read, after any fallback
    interpretations: Sequence[Interpretation] = ()
    warnings: Sequence[Problem] = ()
    trust: float = 1.0  # scales the confidence that the interpretations give
    threaded: bool = True  # whether it can tell that a new note is unrelated to an old thread


class Reader(Protocol):
    @property
    def name(self) -> str: ...

    def read(self, procedure: Procedure[Any], case: Case) -> Read: ...


class TablesReader:
    """Reads no note, and says so."""

    name = "tables"

    def read(self, procedure: Procedure[Any], case: Case) -> Read:
        if not case.notes:
            return Read(self.name, threaded=False)
        count = len(case.notes)
        unread = "1 note was" if count == 1 else f"{count} notes were"
        message = f"{unread} not read: the tables reader uses the tables alone"
        return Read(self.name, (), [warning(message, case.notes[0].span)], _BASELINE_TRUST, threaded=False)


class KeywordsReader:
    name = "keywords"

    def read(self, procedure: Procedure[Any], case: Case) -> Read:
        trust = _BASELINE_TRUST if case.notes else 1.0
        return Read(self.name, procedure.keywords(case), (), trust, threaded=False)


@cache
def _local_reader() -> Reader:
    from tieout.reading.local.reader import LocalReader

    return LocalReader()


def make_reader(name: str) -> Reader:
    match name:
        case "tables":
            return TablesReader()
        case "keywords":
            return KeywordsReader()
        case "local":
            return _local_reader()
        case "llm":
            from tieout.reading.hosted.reader import HostedReader

            return HostedReader()
    raise ValueError(f"unknown reader {name!r}; expected one of: {', '.join(READERS)}")
