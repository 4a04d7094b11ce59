"""What checking a case gives back."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from enum import StrEnum
from typing import Any

from tieout.checking.doubt import Question
from tieout.core.exact import EXACT, money_text
from tieout.core.graph import Node
from tieout.core.problems import Problem, suggestion
from tieout.core.procedure import Finding, Outcome, Summary
from tieout.core.readings import Reading
from tieout.core.sources import Bundle

SCHEMA = 1


class Status(StrEnum):
    CHECKED = "checked"
    NEEDS_REVIEW = "needs-review"
    ERROR = "error"


@dataclass(frozen=True, slots=True)
class Result:
    """One case, checked. After an error there is no outcome, and `problems` says why."""

    case: str
    procedure: str | None
    source: str
    reader: str
    problems: Sequence[Problem] = ()
    outcome: Outcome | None = None
    questions: Sequence[Question] = ()
    readings: Sequence[Reading] = ()
    why: str = ""
    confidence: float = 0.0
    dismissals: Sequence[Reading] = ()

    @property
    def status(self) -> Status:
        if self.outcome is None:
            return Status.ERROR
        return Status.NEEDS_REVIEW if self.questions else Status.CHECKED

    @property
    def verdict(self) -> str | None:
        return self.outcome.verdict if self.outcome else None

    @property
    def departs(self) -> bool:
        return self.outcome is not None and self.outcome.departs

    @property
    def findings(self) -> Sequence[Finding]:
        return self.outcome.findings if self.outcome else ()

    @property
    def decisions(self) -> list[Reading]:
        """What the notes changed, and then what a person ruled that they do not."""
        return [*self.readings, *self.dismissals]

    @property
    def at_stake(self) -> Decimal | None:
        """The size of the departure, or of the largest open question if that is more."""
        if self.outcome is None:
            return None
        with localcontext(EXACT):
            return self._at_stake(self.outcome)

    def _at_stake(self, outcome: Outcome) -> Decimal:
        return max([outcome.at_stake, *[each.at_stake for each in self.questions if each.at_stake]])

    def figure(self, name: str) -> Node[Any]:
        """A node of the evidence graph by id, such as `net_settlement`. Raises KeyError if there is none."""
        if self.outcome is None:
            raise KeyError(f"{self.case} could not be checked, so it has no figures")
        if node := self.outcome.graph.find(name):
            return node
        raise KeyError(f"{self.case} has no figure {name!r}; {suggestion(name, self.outcome.graph.named)}")

    def to_json(self) -> dict[str, Any]:
        row: dict[str, Any] = {
            "schema": SCHEMA,
            "case": self.case,
            "procedure": self.procedure,
            "source": self.source,
            "reader": self.reader,
            "status": str(self.status),
        }
        if (outcome := self.outcome) is not None:
            with localcontext(EXACT):
                row |= outcome.row()
                row["departs"] = outcome.departs
                row["at_stake"] = money_text(self._at_stake(outcome))
        row["why"] = self.why
        row["confidence"] = self.confidence
        row["findings"] = [finding.to_json() for finding in self.findings]
        row["readings"] = [_reading_json(reading) for reading in self.readings]
        row["dismissals"] = [_reading_json(reading) for reading in self.dismissals]
        row["questions"] = [question.to_json() for question in self.questions]
        row["problems"] = [problem.to_json() for problem in self.problems]
        return row


def _reading_json(reading: Reading) -> dict[str, Any]:
    return {
        "id": reading.candidate.id,
        "label": reading.candidate.label,
        "author": reading.author,
        "ruled": reading.ruled,
        "notes": [note.to_json() for note in reading.notes],
    }


@dataclass(slots=True)
class Checked:
    """Everything from one path: a single case, or a roster's many with their summary."""

    bundle: Bundle
    results: Sequence[Result]
    summary: Summary | None = None
