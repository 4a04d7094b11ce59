"""The reading that a clause takes from a load: its own grade, an average, a sum, or days in store."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal

from tieout.core.exact import DATE, DAYS, ZERO, rounded
from tieout.core.graph import Graph, Node, Number
from tieout.core.problems import InputError, error
from tieout.procedures.grain.records import Ticket
from tieout.procedures.grain.terms import Averaging, Clause, Clock, Terms


class Grades:
    """The readings of the loads that are settled together."""

    def __init__(self, graph: Graph, terms: Terms, tickets: Sequence[Ticket]) -> None:
        self._tickets, self._rule = tickets, terms.book.grade
        self._starts: dict[str, Node[date]] = {}
        self._graph = graph
        self._averaged: dict[str, Mapping[Ticket, Number]] = {}
        for each in terms.averages:
            self._averaged[each.reading] = self._average(each)

    def one(self, ticket: Ticket, reading: str, needed_by: str) -> Number:
        if self._averaged and (average := self._averaged.get(reading, {}).get(ticket)):
            return average
        if grade := ticket.grades.get(reading):
            return grade
        message = (
            f"ticket {ticket.number} has no {reading.replace('_', ' ')} reading, which {needed_by} needs"
        )
        raise InputError(error(message, ticket.span))

    def for_clause(self, graph: Graph, ticket: Ticket, clause: Clause) -> Number:
        if clause.clock:
            return self._days(graph, ticket, clause, clause.clock)
        if len(clause.readings) == 1:
            own = not self._averaged and ticket.grades.get(clause.readings[0])
            return own or self.one(ticket, clause.readings[0], clause.name)
        parts = [self.one(ticket, reading, clause.name) for reading in clause.readings]
        return graph.total(f"{ticket.number}.{'+'.join(clause.readings)}", parts[0].unit, self._rule, parts)

    def _average(self, averaging: Averaging) -> Mapping[Ticket, Number]:
        name, up_to = averaging.reading, averaging.up_to
        pool = [
            ticket
            for ticket in self._tickets
            if name in ticket.grades
            and (up_to is None or ticket.grades[name].value <= up_to.value)
            and not (averaging.flagged_alone and ticket.flags)
        ]
        if not pool:
            return {}
        weighted = [self._weighted(ticket, averaging) for ticket in pool]
        points = self._graph.total(f"average.{name}.points", "points", self._rule, weighted)
        size = self._size(f"average.{name}.size", pool)
        value = rounded(points.value / size.value, averaging.places)
        formula = f"ROUND({{0}}/{{1}},{averaging.places})"
        unit = pool[0].grades[name].unit
        return dict.fromkeys(
            pool, self._graph.figure(f"average.{name}", value, unit, self._rule, formula, points, size)
        )

    def _weighted(self, ticket: Ticket, averaging: Averaging) -> Number:
        grade, size, floor = ticket.grades[averaging.reading], load_size(ticket), averaging.floor
        node_id = f"{ticket.number}.{averaging.reading}.points"
        if floor is None:
            return self._graph.figure(
                node_id, grade.value * size.value, "points", self._rule, "{0}*{1}", grade, size
            )
        value = max(grade.value, floor.value) * size.value
        return self._graph.figure(
            node_id, value, "points", self._rule, "MAX({0},{2})*{1}", grade, size, floor
        )

    def _size(self, node_id: str, tickets: Sequence[Ticket]) -> Number:
        sizes = [load_size(ticket) for ticket in tickets]
        return self._graph.total(node_id, sizes[0].unit, self._rule, sizes)

    def _days(self, graph: Graph, ticket: Ticket, clause: Clause, clock: Clock) -> Number:
        starts = [
            delivery_date(ticket, clause.name) if clock.starts == "ticket" else self._start(clause, clock)
        ]
        starts += [clock.not_before] if clock.not_before else []
        days = (clock.until.value - max(start.value for start in starts)).days + clock.both_ends
        formula = f"MAX(0,{{0}}-{'MAX({1},{2})' if clock.not_before else '{1}'}{'+1' * clock.both_ends})"
        node_id = f"{ticket.number}.{clause.name}.days"
        return graph.figure(
            node_id, max(ZERO, Decimal(days)), DAYS, clause.rule, formula, clock.until, *starts
        )

    def _start(self, clause: Clause, clock: Clock) -> Node[date]:
        """The one day on which the clock starts for every load."""
        if clock.starts not in self._starts:
            dates = [delivery_date(ticket, clause.name) for ticket in self._tickets]
            if clock.starts == "average":
                sizes = [load_size(ticket) for ticket in self._tickets]
                moment = sum(
                    day.value.toordinal() * size.value for day, size in zip(dates, sizes, strict=True)
                )
                day = date.fromordinal(int(rounded(moment / sum((size.value for size in sizes), ZERO), 0)))
                node = self._graph.figure("average_delivery", day, DATE, clause.rule, None, *dates, *sizes)
            else:
                pick, formula = (min, "MIN({*})") if clock.starts == "first" else (max, "MAX({*})")
                day = pick(each.value for each in dates)
                node = self._graph.figure(f"{clock.starts}_delivery", day, DATE, clause.rule, formula, *dates)
            self._starts[clock.starts] = node
        return self._starts[clock.starts]


def load_size(ticket: Ticket) -> Number:
    size = ticket.weight or ticket.wet_quantity or ticket.net_quantity
    assert size is not None
    return size


def delivery_date(ticket: Ticket, needed_by: str) -> Node[date]:
    if ticket.date is None:
        raise InputError(error(f"ticket {ticket.number} has no date, which {needed_by} needs", ticket.span))
    return ticket.date
