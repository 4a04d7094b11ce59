"""Notes, what they could mean, and what a reader made of them.

Code lists the candidates and fills in their figures. A reader only chooses among them, so a model has
nowhere to put a number.
"""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from tieout.core.sources import Span


@dataclass(frozen=True, slots=True, eq=False)
class Note:
    id: str
    quote: str  # exactly as the file has it, line breaks included
    span: Span
    date: datetime.date | None = None
    sender: str | None = None
    under: str | None = None  # the id of the record that it is printed under

    @property
    def text(self) -> str:
        return " ".join(self.quote.split())

    def to_json(self) -> dict[str, object]:
        return {
            "quote": self.quote,
            "source": self.span.source,
            "line": self.span.line,
            "date": self.date.isoformat() if self.date else None,
            "sender": self.sender,
        }


Thread = Sequence[Note]


@dataclass(frozen=True, slots=True)
class Candidate:
    """One thing that a thread could mean for this case. Each procedure names its own effects."""

    effect: str
    subject: str
    label: str  # a few plain words, for the person who is asked
    amount: Decimal | None = None
    day: datetime.date | None = None
    unsigned: bool = field(default=False, compare=False)  # of a blank: it takes no negative amount

    @property
    def id(self) -> str:
        """Stable across runs: rulings and model replies name a candidate by it."""
        parts = (self.effect, self.subject, self.amount, self.day)
        return ":".join(str(part) for part in parts if part is not None)


NO_EFFECT = "none"  # the id of the option that changes nothing


@dataclass(frozen=True, slots=True)
class Option:
    candidate: Candidate | None  # None changes nothing
    probability: float = 1.0

    @property
    def id(self) -> str:
        return self.candidate.id if self.candidate else NO_EFFECT

    @property
    def label(self) -> str:
        return self.candidate.label if self.candidate else "Changes nothing"


@dataclass(frozen=True, slots=True)
class Reading:
    """A candidate that was chosen. Readings are inputs to a calculation."""

    candidate: Candidate
    notes: tuple[Note, ...]
    author: str
    probability: float = 1.0
    ruled: bool = False  # by a person

    @property
    def credit(self) -> str:
        return f"ruled by {self.author}" if self.ruled else f"read by {self.author}"


@dataclass(frozen=True, slots=True)
class Interpretation:
    """What was made of one thread about one subject.

    `options` holds the likeliest meaning first, then those that are still in doubt. One option means
    no doubt, unless the thread is `unplaced`: it reports a change that fits no candidate.
    """

    subject: str
    notes: tuple[Note, ...]
    options: tuple[Option, ...]
    author: str
    unplaced: bool = False
    ruled: bool = False
    prompt: str = "What does this note mean for the calculation?"
    blanks: tuple[Candidate, ...] = ()  # what a person may enter instead, if not the case's usual effects

    @property
    def in_doubt(self) -> bool:
        return self.unplaced or len(self.options) > 1

    def reading(self, option: Option) -> Reading | None:
        if option.candidate is None:
            return None
        return Reading(option.candidate, self.notes, self.author, option.probability, self.ruled)


def likeliest(interpretations: Sequence[Interpretation]) -> list[Reading]:
    return [reading for each in interpretations if (reading := each.reading(each.options[0]))]


def dismissals(interpretations: Sequence[Interpretation], notes: Sequence[Note]) -> list[Reading]:
    """Threads of these notes that a person ruled to change nothing, which a reviewer must still see."""
    return [
        Reading(
            Candidate(NO_EFFECT, each.subject, each.options[0].label), each.notes, each.author, ruled=True
        )
        for each in interpretations
        if each.ruled and each.options[0].candidate is None and each.notes[0] in notes
    ]
