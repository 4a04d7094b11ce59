"""Lists and totals of stored cases. Nothing here performs a case."""

from dataclasses import dataclass, fields
from decimal import Decimal

from sqlalchemy import ColumnElement, Engine, RowMapping, func, select, tuple_

from tieout.reports.plain import printable
from tieout.workspace.errors import NO_SUCH_CASE, MissingError
from tieout.workspace.prepared import State
from tieout.workspace.tables import cases

ALL, OPEN, SIGNED = "all", "open", "signed"
VIEWS = (OPEN, *State, SIGNED, ALL)  # a state's view holds only cases that are not signed off

_SEARCH_WORDS = 8
_ORDER = (cases.c.at_stake.desc(), cases.c.name, cases.c.id)


@dataclass(frozen=True, slots=True)
class Filter:
    view: str = ALL
    procedure: str = ""
    search: str = ""
    bundle_id: str = ""

    def scope(self) -> list[ColumnElement[bool]]:
        """Everything but the view, so that one query can total every view."""
        words = printable(self.search).casefold().split()[:_SEARCH_WORDS]
        wanted = [cases.c.search.contains(word, autoescape=True) for word in words]
        equal = {cases.c.procedure: self.procedure, cases.c.bundle_id: self.bundle_id}
        return wanted + [column == printable(value) for column, value in equal.items() if value]

    def conditions(self) -> list[ColumnElement[bool]]:
        if self.view == ALL:
            return self.scope()
        state = [] if self.view in (OPEN, SIGNED) else [cases.c.state == str(self.view)]
        # Given an equality, SQLite picks the index of totals and then has to sort every case.
        return [*self.scope(), cases.c.signed != (self.view != SIGNED), *state]


@dataclass(frozen=True, slots=True)
class Listed:
    id: str
    bundle_id: str
    name: str
    procedure: str | None
    party: str
    verdict: str | None
    remark: str
    state: str
    signed: bool
    lapsed: bool  # it was signed off, and has changed since
    questions: int
    at_stake: Decimal | None  # None where the case could not be read
    figure: str | None
    amount: Decimal | None
    seal: str


@dataclass(frozen=True, slots=True)
class Total:
    count: int = 0
    at_stake: Decimal = Decimal("0.00")


def _dollars(cents: int | Decimal) -> Decimal:
    return Decimal(f"{int(cents)}e-2")


def _listed(row: RowMapping) -> Listed:
    values = {field.name: row[field.name] for field in fields(Listed)}
    values["at_stake"] = None if row.state == State.ERROR else _dollars(row.at_stake)
    values["amount"] = row.amount and Decimal(row.amount)
    return Listed(**values)


def page(engine: Engine, wanted: Filter, limit: int, offset: int = 0) -> list[Listed]:
    """Most money at stake first."""
    ids = select(cases.c.id).where(*wanted.conditions()).order_by(*_ORDER).limit(limit).offset(offset)
    query = select(cases).where(cases.c.id.in_(ids.correlate(None))).order_by(*_ORDER)
    with engine.connect() as connection:
        return [_listed(row) for row in connection.execute(query).mappings()]


def totals(engine: Engine, wanted: Filter) -> dict[str, Total]:
    """The count and the money at stake in each view."""
    groups = (cases.c.signed, cases.c.state)
    query = select(*groups, func.count(), func.sum(cases.c.at_stake)).where(*wanted.scope()).group_by(*groups)
    found = dict.fromkeys(VIEWS, Total())
    with engine.connect() as connection:
        for signed, state, count, cents in connection.execute(query):
            for view in (ALL, SIGNED) if signed else (ALL, OPEN, state):
                found[view] = Total(found[view].count + count, found[view].at_stake + _dollars(cents))
    return found


def listed(engine: Engine, case_id: str) -> Listed:
    with engine.connect() as connection:
        row = connection.execute(select(cases).where(cases.c.id == case_id)).mappings().first()
    if row is None:
        raise MissingError(NO_SUCH_CASE)
    return _listed(row)


def next_open(engine: Engine, case_id: str, at_stake: Decimal | None = None) -> str | None:
    """The open case that follows this one in the worklist's order, or that did when it had `at_stake`."""
    with engine.connect() as connection:
        this = connection.execute(select(cases.c.at_stake, cases.c.name).where(cases.c.id == case_id)).first()
        if this is None:
            raise MissingError(NO_SUCH_CASE)
        cents = this.at_stake if at_stake is None else int(at_stake * 100)
        later = (cases.c.at_stake < cents) | (tuple_(cases.c.name, cases.c.id) > (this.name, case_id))
        query = select(cases.c.id).where(
            cases.c.at_stake <= cents, later, cases.c.id != case_id, *Filter(OPEN).conditions()
        )
        following: str | None = connection.scalar(query.order_by(*_ORDER).limit(1))
    return following
