"""What a batch comes to, counted as its results pass."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Any

from tieout.checking.results import Status
from tieout.cli.commands.check.progress import Progress
from tieout.cli.console import FAILED_ON_REQUEST, UNREADABLE, problem_lines
from tieout.reports.rendering import Rendered


class FailOn(StrEnum):
    DEPARTURE = "departure"
    REVIEW = "review"


class Tally:
    """With `echo`, it also sends each case's problems to standard error."""

    def __init__(self, progress: Progress, *, echo: bool) -> None:
        self._progress, self._echo = progress, echo
        self._seen: set[str] = set()
        self.labels: Counter[str] = Counter()
        self.summaries: list[Mapping[str, Any]] = []

    def count(self, rendered: Rendered) -> str:
        """Gives back the text to write."""
        for case in rendered.cases:
            self.labels[case.verdict or "not checked"] += 1
            self._seen.add(case.status)
            if case.departs:
                self._seen.add(FailOn.DEPARTURE)
            if self._echo and case.problems:
                self._progress.say("\n".join(problem_lines(rendered.source, case.problems)))
        if rendered.summary is not None:
            self.summaries.append(rendered.summary)
        return rendered.text

    def exit_status(self, fail_on: Iterable[FailOn]) -> int:
        if Status.ERROR in self._seen:
            return UNREADABLE
        marks = {Status.NEEDS_REVIEW if each is FailOn.REVIEW else each for each in fail_on}
        return FAILED_ON_REQUEST if marks & self._seen else 0
