"""The settlement as the contract and the tickets say it should be."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from tieout.core.exact import MONEY, rounded
from tieout.core.graph import Graph, Node, Number
from tieout.core.problems import InputError, Problems, error
from tieout.core.readings import Reading
from tieout.procedures.grain.effects import AMENDMENT_RATE, Agreed
from tieout.procedures.grain.formulas import Product, signed_sum
from tieout.procedures.grain.grades import Grades, delivery_date
from tieout.procedures.grain.loads import Line, LoadCalculator, Plan
from tieout.procedures.grain.pricing import Pricer
from tieout.procedures.grain.rating import Rater
from tieout.procedures.grain.records import GrainCase, StatementLine, Ticket
from tieout.procedures.grain.rounding import Rounding
from tieout.procedures.grain.terms import RATE, Clause, Stage
from tieout.procedures.grain.ungraded import can_grade, lines_less_printed_deductions

_STAGES = tuple(Stage)

Printed = Mapping[Ticket, Sequence[StatementLine]]


@dataclass(slots=True, eq=False)
class Extra:
    """A sum on the whole settlement: freight, a charge totalled at the foot, an advance, an amendment."""

    name: str
    node: Number
    deducted: bool
    unit_rate: Decimal | None = None  # signed; set where the sum is a rate on all settled units
    clause: Clause | None = None
    reading: Reading | None = None

    @property
    def signed(self) -> Decimal:
        return -self.node.value if self.deducted else self.node.value


class Settlement:
    """One run of the engine. `footed` names the clauses that the statement totals at its foot."""

    def __init__(
        self, case: GrainCase, agreed: Agreed, rounding: Rounding, footed: Collection[str] = ()
    ) -> None:
        self.case, self.agreed, self.terms = case, agreed, case.terms
        self.graph = graph = Graph()
        self.tickets = case.tickets
        if agreed.excluded:
            self.tickets = [ticket for ticket in case.tickets if ticket.id not in agreed.excluded]
        self.schedule = self._schedule()
        basis: tuple[Node[Any], ...] = (self.schedule,) if self.schedule else ()
        for name, reading in agreed.waived.items():
            basis += (graph.reading(f"{name}.waived", reading, "waived"),)
        self.grades = Grades(graph, case.terms, self.tickets)
        rater = Rater(graph, self.grades, rounding)
        self.calculator = LoadCalculator(graph, case.terms, rounding, rater, basis, footed)
        self.pricer = Pricer(case, self.calculator)
        self._plans: dict[int, Plan] = {}  # by the schedule's place in the terms
        self.lines: dict[Ticket, list[Line]] = {}
        self.extras: list[Extra] = []

    def _schedule(self) -> Node[str] | None:
        named = self.terms.named_schedule
        if reading := self.agreed.schedule:
            return self.graph.reading("schedule", reading, reading.candidate.subject)
        rule = self.terms.book.discount
        return named and self.graph.derive("schedule", named.value, named.unit, rule, None, (named,))

    def plan_for(self, ticket: Ticket, schedule: str | None = None) -> Plan:
        """The clauses in force for a load, in the order that they apply."""
        version = self._version(ticket, schedule or (self.schedule.value if self.schedule else None))
        if version not in self._plans:
            clauses = [*self.terms.clauses, *(self.terms.schedules[version].clauses if version >= 0 else ())]
            if waived := self.agreed.waived:
                clauses = [clause for clause in clauses if clause.name not in waived]
            in_order = [clause for stage in _STAGES for clause in clauses if clause.stage is stage]
            self._plans[version] = self.calculator.plan(in_order)
        return self._plans[version]

    def _version(self, ticket: Ticket, name: str | None) -> int:
        """Where the load's schedule stands in the terms' list; -1 if there are no schedules."""
        day = None
        for position, schedule in enumerate(self.terms.schedules):
            if name is not None and name != schedule.name:
                continue
            if schedule.period is None:
                return position
            day = self.terms.schedule_date or delivery_date(ticket, "a dated schedule")
            if schedule.period.holds(day.value):
                return position
        if day:
            raise InputError(
                error(f"ticket {ticket.number}: no schedule is in force on {day.text}", ticket.span)
            )
        return -1

    def settle_loads(self, printed: Printed, limit: int | None = None) -> None:
        """Work every load. The statement is consulted only for what no other record gives."""
        calculator, problems = self.calculator, Problems()
        dated, plan = any(schedule.period for schedule in self.terms.schedules), None
        for ticket in self.tickets[:limit]:
            try:
                if dated or plan is None:
                    plan = self.plan_for(ticket)
                if ticket.from_statement and not can_grade(ticket, plan.clauses):
                    self.lines[ticket] = self._ungraded(ticket, printed[ticket])
                else:
                    load = calculator.weigh(ticket, plan, self.terms.unit_weight)
                    parts = self.pricer.allocate(load, printed.get(ticket, ()))
                    self.lines[ticket] = calculator.lines(load, parts, plan)
            except InputError as failure:
                problems += failure.problems
        problems.raise_errors()

    def _ungraded(self, ticket: Ticket, printed: Sequence[StatementLine]) -> list[Line]:
        load = self.calculator.weigh(ticket, self.calculator.plan(()), self.terms.unit_weight)
        return lines_less_printed_deductions(
            self.calculator, load, self.pricer.allocate(load, printed), printed
        )

    def settle_net(self) -> Number:
        rule, graph, rounding = self.terms.book.net, self.graph, self.calculator.rounding
        lines = [line for lines in self.lines.values() for line in lines]
        left_out = self._left_out() if self.agreed.excluded else ()
        added: list[Number] = []
        taken: list[Number] = []
        if lines:
            added.append(graph.total("amounts", MONEY, rule, [line.amount for line in lines]))
            self.extras = self._extras(lines)
        for extra in self.extras:
            (taken if extra.deducted else added).append(extra.node)
        value, formula = signed_sum(added, taken)
        value, formula = rounded(value, 2, rounding.mode), rounding.formula(formula, 2)
        return graph.derive(
            "net_settlement", value, MONEY, rule, formula, (*added, *taken, *left_out)
        ).quoted()

    def _left_out(self) -> list[Node[str]]:
        return [
            self.graph.reading(f"{ticket.number}.excluded", reading, "left out")
            for ticket in self.case.tickets
            if (reading := self.agreed.excluded.get(ticket.id))
        ]

    def _extras(self, lines: Sequence[Line]) -> list[Extra]:
        terms = self.terms
        quantities = [line.part.quantity for line in lines]
        quantity = self.graph.total("settled_quantity", terms.unit, terms.book.net, quantities)
        extras = []
        for clause in terms.clauses:
            if clause.once and clause.name not in self.agreed.waived:
                (rate,) = clause.scale.rates()
                charge = self.calculator.taxed(clause.name, Product(rate).times(quantity), clause)
                taxed = rate.value * (1 + clause.tax.value / 100) if clause.tax else rate.value
                extras.append(Extra(clause.name, charge, True, -taxed, clause))
        if self.calculator.footed:
            extras += self._totalled_at_the_foot(lines)
        for each in terms.adjustments:
            extras.append(Extra(each.name, each.amount, each.deducted))
        for number, reading in enumerate(self.agreed.amendments, 1):
            extras.append(self._amendment(number, reading, quantity))
        return extras

    def _totalled_at_the_foot(self, lines: Sequence[Line]) -> Iterator[Extra]:
        for name, clause in {clause.name: clause for clause in self.terms.all_clauses}.items():
            if charges := [line.footed[name] for line in lines if name in line.footed]:
                total = self.graph.total(f"{name}.total", MONEY, clause.rule, charges)
                yield Extra(name, total, True, None, clause)

    def _amendment(self, number: int, reading: Reading, quantity: Number) -> Extra:
        kind, amount, node_id = reading.candidate.subject, reading.candidate.amount, f"amendment.{number}"
        assert amount is not None
        if reading.candidate.effect != AMENDMENT_RATE:
            return Extra(kind, self.graph.reading(node_id, reading, amount, MONEY), False, reading=reading)
        rate = self.graph.reading(f"{node_id}.rate", reading, amount, RATE)
        node = self.calculator.money(
            node_id, amount * quantity.value, self.terms.book.extras, "{0}*{1}", (rate, quantity)
        )
        return Extra(kind, node, False, amount, reading=reading)
