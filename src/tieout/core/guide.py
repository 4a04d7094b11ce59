"""What a procedure tells a reader about one case's notes."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from tieout.core.readings import Candidate, Note, Thread

# Kinds of mention that every procedure shares. It names the kinds of its own records itself.
SUM = "sum"
DAY = "day"


class NoteGuide(Protocol):
    @property
    def rulebook(self) -> str:
        """When a note counts. The same words for every case, so that a provider can cache them."""

    @property
    def context(self) -> str:
        """The facts of this case that a reader needs: its ids, names and dates."""

    def candidates(self, thread: Thread) -> Sequence[Candidate]:
        """Everything that the thread could mean here, with sums and dates found by code."""

    def needs_confirming(self, candidate: Candidate, thread: Thread) -> bool:
        """Whether the rules leave this meaning to a person, however sure a reader is."""

    def blanks(self) -> Sequence[Candidate]:
        """Every effect that a person may enter. A placeholder `amount` or `day` is theirs to replace."""


@dataclass(frozen=True, slots=True)
class Sum:
    dollars: Decimal
    per: str | None = None  # the unit, for a rate


# The ids of the records that some words could name (nearly always one), a sum, or a day.
Referent = tuple[str, ...] | Sum | datetime.date


@dataclass(frozen=True, slots=True)
class Mention:
    """A stretch of `Note.text` that code has resolved. An empty one is the record above the note."""

    start: int
    end: int
    kind: str
    referent: Referent | None = None  # None for something that no candidate can be about
    role: str | None = None  # what it is to this case, in words: "this contract", "a future day"
    printed_for: tuple[str, ...] = ()  # the records whose own figure this is
    guessed: bool = False  # the words may mean something else, so a person confirms what rests on them


@dataclass(frozen=True, slots=True)
class Sense:
    """What a model made of a thread: one of its labels, and the mentions that it pointed at."""

    label: str
    records: tuple[str, ...] = ()
    sum: Sum | None = None
    day: datetime.date | None = None


class SenseGuide(NoteGuide, Protocol):
    """A guide for a model that was trained on this procedure's notes, with their mentions masked."""

    def is_background(self, note: Note) -> bool:
        """Whether the note can move nothing, whatever it says. A later note may still answer it."""

    def mentions(self, note: Note) -> Sequence[Mention]:
        """In order, and never overlapping."""

    def place(self, sense: Sense, thread: Thread) -> Sequence[Candidate | None]:
        """What a sense comes to here: one meaning, several that only a person can settle, or none that fits.

        None is the meaning that changes nothing.
        """


def rests_on_a_guess(guide: SenseGuide, thread: Thread) -> bool:
    return any(each.guessed for note in thread for each in guide.mentions(note))


def to_confirm(
    guide: NoteGuide, placed: Sequence[Candidate | None], thread: Thread
) -> list[Candidate | None]:
    """The meanings, and no change beside them if any of them is left to a person."""
    asked = None not in placed and any(each and guide.needs_confirming(each, thread) for each in placed)
    return [None, *placed] if asked else list(placed)


def disjoint(mentions: Iterable[Mention]) -> list[Mention]:
    """The mentions in order of place. Where two overlap, the one given first stays."""
    kept: list[Mention] = []
    for mention in mentions:
        if all(mention.end <= other.start or other.end <= mention.start for other in kept):
            kept.append(mention)
    return sorted(kept, key=lambda mention: (mention.start, mention.end))


def matches(pattern: str, text: str) -> Iterator[re.Match[str]]:
    """Where a pattern stands in a text as whole words, in any case."""
    return re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text, re.IGNORECASE)


def name_pattern(name: str) -> str:
    """A pattern for a name or id, whatever spaces and hyphens it is written with."""
    return r"[\s_.-]{0,2}".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+|[^\w\s.-]", name))) or "(?!)"
