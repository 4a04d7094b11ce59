"""Problems are data: a run gathers all of them, each with its place and cause."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from tieout.core.sources import Span


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True, slots=True)
class Problem:
    severity: Severity
    message: str
    source: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        return f"{place}: {self.message}" if place else self.message

    def to_json(self) -> dict[str, object]:
        return {
            "severity": str(self.severity),
            "message": self.message,
            "source": self.source,
            "line": self.line,
        }


def error(message: str, at: Span | str | None = None) -> Problem:
    """An error at a span, or in a file as a whole."""
    return _located(Severity.ERROR, message, at)


def warning(message: str, at: Span | str | None = None) -> Problem:
    return _located(Severity.WARNING, message, at)


def _located(severity: Severity, message: str, at: Span | str | None) -> Problem:
    if not isinstance(at, Span):
        return Problem(severity, message, at)
    if at.page is not None:
        message = f"on page {at.page}, {message}"
    elif at.sheet is not None:
        message = f"on sheet {at.sheet!r}, {message}"
    return Problem(severity, message, at.source, at.line)


class InputError(ValueError):
    """Input that cannot be used. It carries every problem found, and the case's id if that was read."""

    def __init__(self, problems: Problem | Iterable[Problem], case: str | None = None) -> None:
        self.problems = (problems,) if isinstance(problems, Problem) else tuple(dict.fromkeys(problems))
        self.case = case
        super().__init__(self.problems, case)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Problems(list[Problem]):
    """Gathers problems so that reading can go on and report them together."""

    def error(self, message: str, at: Span | str | None = None) -> None:
        self.append(error(message, at))

    def warn(self, message: str, at: Span | str | None = None) -> None:
        self.append(warning(message, at))

    @property
    def has_errors(self) -> bool:
        return any(problem.severity is Severity.ERROR for problem in self)

    def raise_errors(self, case: str | None = None) -> None:
        if self and self.has_errors:
            raise InputError(self, case)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest known one, or else all of them."""
    from difflib import get_close_matches

    choices = sorted(map(str, known))
    by_fold = {choice.casefold(): choice for choice in choices}
    if near := get_close_matches(word.casefold(), by_fold, n=1):
        return f"did you mean {by_fold[near[0]]!r}?"
    return f"expected one of: {', '.join(choices)}"
