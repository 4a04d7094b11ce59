"""The evidence graph. A calculation builds it as it runs, and every view is drawn from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any, Generic, TypeVar

from tieout.core.exact import CHOICE, ZERO
from tieout.core.readings import Reading
from tieout.core.sources import Span

V = TypeVar("V", covariant=True)
T = TypeVar("T")


class Kind(StrEnum):
    SOURCE = "source"  # a value and the place that it was read from
    READING = "reading"  # what a reader or a person made of a note
    FIGURE = "figure"  # a value, its rule and its inputs
    CLAIM = "claim"  # prose that cites its inputs


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    wording: str
    reference: str = ""


@dataclass(slots=True, eq=False, repr=False)
class Node(Generic[V]):
    """One fact. It is not frozen only because freezing doubles the cost of a calculation.

    `formula` restates the arithmetic as a spreadsheet would, with `{0}`, `{1}` for the inputs and `{*}`
    for all of them. Derivations print it and workbooks run it. A choice or a look-up has none.
    """

    id: str
    kind: Kind
    value: V
    unit: str
    span: Span | None = None
    rule: Rule | None = None
    formula: str | None = None
    inputs: tuple["Node[Any]", ...] = ()
    subjects: tuple[str, ...] = ()
    quotable: bool = False
    ceiling: bool = False  # an upper bound, which prose must call one
    author: str | None = None
    caveat: str | None = None  # why the value is provisional, if it is

    def __repr__(self) -> str:
        return f"Node({self.id!r}, {self.value!r}, {self.unit!r})"

    @property
    def text(self) -> str:
        """The value as a program would want it: no separators, no exponent, ISO dates."""
        if isinstance(self.value, Decimal):
            return f"{self.value:f}"
        return self.value.isoformat() if isinstance(self.value, date) else str(self.value)

    def caveats(self) -> list[str]:
        """Every reason that this value is provisional, its own or inherited. Empty when it is settled."""
        return list(dict.fromkeys(node.caveat for node in walk([self]) if node.caveat))

    def with_value(self, value: T) -> "Node[T]":
        """A stand-in for trying out another value. It is no evidence, so it has no place and no inputs."""
        return Node(self.id, self.kind, value, self.unit)

    def quoted(self, *subjects: str) -> "Node[V]":
        """Declare that prose may quote this node, when it speaks of these subjects."""
        self.quotable = True
        self.subjects = subjects
        return self


Number = Node[Decimal]

_SOURCE, _FIGURE = Kind.SOURCE, Kind.FIGURE


def source(node_id: str, value: T, unit: str, span: Span) -> Node[T]:
    """A value read from a record. Records hold these, and every run over the case shares them."""
    return Node(node_id, _SOURCE, value, unit, span)


def sum_of(nodes: Iterable[Number]) -> Decimal:
    total = ZERO
    for node in nodes:
        total += node.value
    return total


def walk(roots: Iterable[Node[Any]]) -> Iterator[Node[Any]]:
    """Each node that the roots rest on, once, with inputs before the nodes that use them."""
    seen: set[Node[Any]] = set()
    stack = [(node, False) for node in list(roots)[::-1]]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            yield node
        elif node not in seen:
            seen.add(node)
            stack.append((node, True))
            stack.extend((each, False) for each in node.inputs[::-1])


class Graph:
    """The named nodes of one run. Sources join it by being some figure's input."""

    __slots__ = ("_by_id", "_new")

    def __init__(self) -> None:
        self._by_id: dict[str, Node[Any]] = {}
        self._new: list[Node[Any]] = []

    @property
    def named(self) -> dict[str, Node[Any]]:
        """By id, in the order made, as of now: most runs look none up, so they are filed only on asking."""
        for node in self._new:
            self._by_id[node.id] = node
        self._new = []
        return self._by_id

    def caveats(self) -> list[str]:
        """Every caveat starts on a named node or on one of its inputs, so there is no need to walk."""
        nodes = list(self.named.values()) if self._by_id else self._new
        found = [each.caveat for node in nodes for each in node.inputs if each.caveat is not None]
        found += [node.caveat for node in nodes if node.caveat is not None]
        return list(dict.fromkeys(found)) if found else found

    def add(self, node: Node[T]) -> Node[T]:
        self._new.append(node)
        return node

    def figure(
        self, node_id: str, value: T, unit: str, rule: Rule, formula: str | None, *inputs: Node[Any]
    ) -> Node[T]:
        return self.derive(node_id, value, unit, rule, formula, inputs)

    def derive(
        self,
        node_id: str,
        value: T,
        unit: str,
        rule: Rule,
        formula: str | None,
        inputs: tuple[Node[Any], ...],
    ) -> Node[T]:
        """`figure`, for a caller that already holds the inputs together."""
        node = Node(node_id, _FIGURE, value, unit, None, rule, formula, inputs)
        self._new.append(node)
        return node

    def total(self, node_id: str, unit: str, rule: Rule, terms: Sequence[Number]) -> Number:
        """A sum takes all its terms at once, which keeps the graph shallow however long the list."""
        return self.derive(node_id, sum_of(terms), unit, rule, "SUM({*})", tuple(terms))

    def reading(self, node_id: str, reading: Reading, value: T, unit: str = CHOICE) -> Node[T]:
        """The value that a reading brings into the calculation, resting on the notes that were read."""
        notes = tuple(source(note.id, note.text, "text", note.span) for note in reading.notes)
        return self.add(Node(node_id, Kind.READING, value, unit, inputs=notes, author=reading.credit))

    def claim(self, node_id: str, text: str, *cited: Node[Any]) -> Node[str]:
        return self.add(Node(node_id, Kind.CLAIM, text, "text", inputs=cited))

    def __iter__(self) -> Iterator[Node[Any]]:
        return walk(self.named.values())

    def find(self, node_id: str) -> Node[Any] | None:
        return self.named.get(node_id) or next((node for node in self if node.id == node_id), None)
