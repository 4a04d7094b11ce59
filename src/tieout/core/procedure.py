"""What a recalculation must provide. Grain and aid implement this, and so can a plug-in."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Protocol, TypeVar

from tieout.core.exact import money_text
from tieout.core.exhibits import Exhibit
from tieout.core.graph import Graph, Node, Number
from tieout.core.guide import NoteGuide
from tieout.core.problems import InputError, Problem
from tieout.core.readings import Interpretation, Note, Reading
from tieout.core.sources import Bundle, Span

UNEXPLAINED = "unexplained"


@dataclass(frozen=True, slots=True)
class Finding:
    """One cause of a departure, and its effect on the result."""

    cause: str
    amount: Decimal
    message: str
    ticket: str | None = None

    def to_json(self) -> dict[str, object]:
        row: dict[str, object] = {"cause": self.cause, "amount": money_text(self.amount)}
        if self.ticket is not None:
            row["ticket"] = self.ticket
        return row | {"message": self.message}


class Case(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def notes(self) -> Sequence[Note]:
        """Oldest first."""

    @property
    def doubts(self) -> Sequence[Interpretation]:
        """Doubt in the records themselves, such as a smudged cell. It is priced like a doubtful note."""

    @property
    def warnings(self) -> Sequence[Problem]: ...


class Outcome(Protocol):
    """One run of the calculation. Pricing a doubt makes many, so diagnosis waits until it is asked for."""

    @property
    def graph(self) -> Graph: ...

    @property
    def headline(self) -> Number:
        """The sum that the case comes down to."""

    @property
    def answer(self) -> Hashable:
        """Everything that a person would act on. A doubt matters only if it can change this."""

    @property
    def verdict(self) -> str:
        """The code that leads every view."""

    @property
    def meaning(self) -> str:
        """The verdict in plain words, and what it asks for."""

    @property
    def departs(self) -> bool:
        """Whether the record under test needs someone's attention."""

    @property
    def at_stake(self) -> Decimal:
        """The size of the departure. Never negative."""

    @property
    def cited(self) -> Sequence[Span]:
        """The lines that depart."""

    @property
    def findings(self) -> Sequence[Finding]: ...

    @property
    def warnings(self) -> Sequence[Problem]: ...

    def why(self) -> Sequence[Node[str]]:
        """One or two claims, which the gate checks before anyone sees them."""

    def row(self) -> dict[str, Any]:
        """The procedure's own keys of the JSON row."""

    def exhibits(self) -> Sequence[Exhibit]: ...

    def distance(self, other: Any) -> Decimal:
        """The money that moves between this run and another run of the same case."""


@dataclass(frozen=True, slots=True)
class Summary:
    """What the cases of one bundle come to, taken together."""

    title: str
    exhibits: Sequence[Exhibit]
    row: Mapping[str, Any]


C = TypeVar("C", bound=Case, contravariant=True)


@dataclass(slots=True)
class Loaded:
    """The cases in a bundle. One that could not be read stands in its place as an error."""

    cases: Iterable[Case | InputError]
    # Given each case's id, outcome (None after an error) and whether it needs review.
    summarise: Callable[[Sequence[tuple[str, Any, bool]]], Summary] | None = None


class Procedure(Protocol[C]):
    @property
    def name(self) -> str: ...

    def recognises(self, bundle: Bundle, text: str) -> bool:
        """Whether the bundle is this procedure's, given the text of its main file."""

    def load(self, bundle: Bundle, text: str) -> Loaded:
        """Raises `InputError` when nothing in the bundle can be read."""

    def calculate(self, case: C, readings: Sequence[Reading]) -> Outcome:
        """Applies the date tests to the readings and does all arithmetic. May raise `InputError`."""

    def guide(self, case: C) -> NoteGuide: ...

    def keywords(self, case: C) -> Sequence[Interpretation]:
        """The baseline that any reader must beat: the notes, read by trigger words."""

    def starter(self) -> Mapping[str, str]:
        """The files that `tieout new` writes, by name."""
