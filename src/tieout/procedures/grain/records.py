"""The records of a settlement. Both input forms load into these."""

import datetime
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import TypeVar

from tieout.core.graph import Node, Number
from tieout.core.problems import Problem
from tieout.core.readings import Interpretation, Note
from tieout.core.sources import Span
from tieout.procedures.grain.terms import Terms

SPOT = "SPOT"

MOISTURE, TEST_WEIGHT, DAMAGE = "moisture", "test_weight", "damage"

_PADDING = re.compile(r"[\W_]|(?<!\d)0+(?=\d)")
_PREFIX = re.compile(r"^\D+(?=\d)")

T = TypeVar("T")


def match_key(number: str) -> str:
    """A ticket or contract number without the case, punctuation and zero padding that offices vary."""
    letters, _, digits = number.rpartition("-")
    if letters.isalpha() and digits.isdecimal():  # the usual form needs no pattern
        return letters.upper() + (digits.lstrip("0") or "0")
    return _unpadded(number)


@lru_cache(maxsize=4096)
def _unpadded(number: str) -> str:
    return _PADDING.sub("", number.upper())


def digits_key(number: str) -> str:
    """The same without its prefix, since a farm may write T-4104 for the buyer's 004104."""
    return _PREFIX.sub("", match_key(number))


def same_number(number: str, known: Mapping[str, T]) -> T | None:
    """The one known thing that this number names, if there is just one."""
    for key in (match_key, digits_key):
        found = [thing for name, thing in known.items() if key(name) == key(number)]
        if len(found) == 1:
            return found[0]
    return None


@dataclass(slots=True, eq=False)
class Ticket:
    """One load. It starts from one of `weight`, `wet_quantity` and `net_quantity`."""

    line_id: str
    number: str
    span: Span
    date: Node[datetime.date] | None
    grades: dict[str, Number]
    weight: Number | None = None
    wet_quantity: Number | None = None
    net_quantity: Number | None = None
    flags: Mapping[str, Node[str]] | None = None  # those that are raised, such as musty
    share: Number | None = None  # the payee's percent, where it differs by load
    # The contracts that the ticket's own rows name, each with its part of the load if there are several.
    directions: Sequence[tuple[str, Number | None]] = ()
    from_statement: bool = False  # there is no scale ticket, and this is the statement's word
    prints_line_id: bool = False  # otherwise `line_id` is only the row's place in its file

    @property
    def id(self) -> str:
        """What notes and rulings know it by: its printed line id, or else its number, since rows move."""
        return self.line_id if self.prints_line_id else self.number


class LineKind(Enum):
    LOAD = auto()
    OTHER = auto()  # freight, an amendment, an advance, or a charge totalled at the foot


LOAD = LineKind.LOAD


@dataclass(slots=True, eq=False)
class StatementLine:
    """`amount` is signed as it moves the producer's money. `deductions` is what a load's value loses."""

    line_id: str
    span: Span
    kind: LineKind
    label: str  # a load's ticket number, or the words on any other line
    amount: Number
    contract: str | None = None
    quantity: Number | None = None
    price: Number | None = None
    value: Number | None = None
    deductions: Number | None = None

    @property
    def ticket(self) -> str | None:
        return self.label if self.kind is LOAD else None


@dataclass(slots=True)
class Statement:
    loads: Sequence[StatementLine]
    others: Sequence[StatementLine]
    net: Number | None  # as printed; without one, the lines add up to it


@dataclass(slots=True)
class GrainCase:
    id: str
    terms: Terms
    tickets: Sequence[Ticket]
    statement: Statement | None
    notes: Sequence[Note] = ()  # a note printed under a ticket has that ticket's `id` as `under`
    warnings: Sequence[Problem] = ()
    doubts: Sequence[Interpretation] = ()
    # Reads a case's papers again, with some of their cells corrected.
    reread: Callable[[Mapping[str, str]], "GrainCase"] | None = None
