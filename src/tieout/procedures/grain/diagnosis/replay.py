"""Works a load again under altered terms, to see whether that is what the statement did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.graph import Graph, Number
from tieout.core.problems import InputError
from tieout.procedures.grain.grades import Grades
from tieout.procedures.grain.loads import Line, LoadCalculator, Part, Plan, Weighed
from tieout.procedures.grain.matching import CENT, Judge, LoadMatch
from tieout.procedures.grain.rating import Rater
from tieout.procedures.grain.records import SPOT, StatementLine, Ticket
from tieout.procedures.grain.rounding import Rounding
from tieout.procedures.grain.settlement import Settlement
from tieout.procedures.grain.terms import Clause
from tieout.procedures.grain.ungraded import can_grade, lines_less_printed_deductions

Reprice = Callable[[Part, StatementLine | None], Number | None]


@dataclass(slots=True)
class Variant:
    """The terms as the statement may have applied them to one load."""

    clauses: Sequence[Clause]
    unit_weight: Number
    reprice: Reprice | None = None
    printed_quantity: bool = False

    def under(self, clauses: Sequence[Clause]) -> "Variant":
        return Variant(clauses, self.unit_weight, self.reprice, self.printed_quantity)

    def weighing(self, unit_weight: Number) -> "Variant":
        return Variant(self.clauses, unit_weight, self.reprice, self.printed_quantity)

    def priced(self, reprice: Reprice) -> "Variant":
        return Variant(self.clauses, self.unit_weight, reprice, self.printed_quantity)

    def as_printed(self) -> "Variant":
        return Variant(self.clauses, self.unit_weight, self.reprice, printed_quantity=True)


@dataclass(slots=True, eq=False)
class Slip:
    cause: str
    words: str  # what the statement does, completing "The statement ..."
    alter: Callable[[Variant, LoadMatch], Variant | None]  # None where it cannot apply


@dataclass(slots=True, eq=False)
class _Sale:
    """A load weighed and priced under a variant, before any charge is worked out."""

    load: Weighed
    parts: list[Part]
    plan: Plan | None  # None for a load that cannot be graded
    lines: list[Line] | None = None  # once the charges are worked out; empty if they cannot be


class _RememberingRater(Rater):
    """A slip leaves most rates as they were, so each is worked out once."""

    def __init__(self, graph: Graph, grades: Grades, rounding: Rounding) -> None:
        super().__init__(graph, grades, rounding)
        self._rates: dict[tuple[Ticket, Clause], Number | None] = {}

    def rate(self, ticket: Ticket, clause: Clause) -> Number | None:
        key = ticket, clause
        if key not in self._rates:
            self._rates[key] = super().rate(ticket, clause)
        return self._rates[key]


class Replayer:
    def __init__(self, settlement: Settlement, judge: Judge) -> None:
        self.settlement, self.judge = settlement, judge
        real, scratch = settlement.calculator, Graph()  # these figures are not evidence
        rater = _RememberingRater(scratch, settlement.grades, real.rounding)
        self._calculator = LoadCalculator(scratch, real.terms, real.rounding, rater, (), real.footed)
        self._splits: dict[LoadMatch, list[tuple[Part, StatementLine | None]]] = {}
        self._loads: dict[tuple[object, ...], Weighed] = {}
        self._sales: dict[tuple[object, ...], _Sale | None] = {}

    def lines(self, match: LoadMatch, slips: Sequence[Slip] = ()) -> list[Line] | None:
        """The load under these slips, split as the statement splits it. None if it cannot be worked so."""
        sale = self._sale(match, slips)
        return (self._charged(sale, match) or None) if sale else None

    def reproduces(self, match: LoadMatch, slips: Sequence[Slip] = ()) -> bool:
        if (sale := self._sale(match, slips)) is None:
            return False
        printed = match.printed
        if len(sale.parts) != len(printed):
            lines = self._charged(sale, match)
            return bool(lines) and self.judge.agrees(lines, printed)
        # Most slips fail here, on the quantity or the price, and their charges are never worked out.
        if not all(_shows(printed[index], part) for index, part in enumerate(sale.parts)):
            return False
        lines = self._charged(sale, match)
        return bool(lines) and all(self.judge.same(line, printed[index]) for index, line in enumerate(lines))

    def moves(self, match: LoadMatch, slip: Slip) -> bool:
        """Whether a slip would change this load's amounts at all."""
        before, after = self.lines(match), self.lines(match, [slip])
        return bool(
            before
            and after
            and any(a.amount.value != b.amount.value for a, b in zip(before, after, strict=True))
        )

    def _sale(self, match: LoadMatch, slips: Sequence[Slip]) -> _Sale | None:
        key = (match, *slips)
        if key not in self._sales:
            try:
                clauses = self.settlement.plan_for(match.ticket).clauses
                variant: Variant | None = Variant(clauses, self.settlement.terms.unit_weight)
                for slip in slips:
                    variant = variant and slip.alter(variant, match)
                self._sales[key] = self._sell(match, variant) if variant else None
            except InputError:
                self._sales[key] = None
        return self._sales[key]

    def _charged(self, sale: _Sale, match: LoadMatch) -> list[Line]:
        if sale.lines is None:
            calculator = self._calculator
            try:
                if sale.plan is None:
                    sale.lines = lines_less_printed_deductions(
                        calculator, sale.load, sale.parts, match.printed
                    )
                else:
                    sale.lines = calculator.lines(sale.load, sale.parts, sale.plan)
            except InputError:
                sale.lines = []
        return sale.lines

    def _weighed(self, match: LoadMatch, plan: Plan, unit_weight: Number) -> Weighed:
        """Only a load that is worked back from its net quantity depends on more than the weight clauses."""
        ticket, real = match.ticket, self.settlement
        key = (ticket, unit_weight, *(plan.clauses if ticket.net_quantity else plan.weight))
        if key not in self._loads:
            unaltered = unit_weight is real.terms.unit_weight and plan.weight == real.plan_for(ticket).weight
            if unaltered and match.lines and not (ticket.net_quantity or ticket.from_statement):
                self._loads[key] = match.lines[0].load
            else:
                self._loads[key] = self._calculator.weigh(ticket, plan, unit_weight)
        return self._loads[key]

    def _sell(self, match: LoadMatch, variant: Variant) -> _Sale:
        ticket = match.ticket
        ungraded = ticket.from_statement and not can_grade(ticket, variant.clauses)
        plan = self._calculator.plan(() if ungraded else variant.clauses)
        load = self._weighed(match, plan, variant.unit_weight)
        if variant.printed_quantity:
            total = sum(line.quantity.value for line in match.printed if line.quantity)
            owned = load.owned.with_value(Decimal(total))
            load = Weighed(ticket, load.wet, owned if load.net is load.owned else load.net, owned)
        if match not in self._splits:
            self._splits[match] = self._as_split(match)
        sold = self._splits[match]
        parts, rest = [], load.owned
        for index, (part, printed) in enumerate(sold):
            quantity = rest
            if index < len(sold) - 1:
                quantity, rest = part.quantity, rest.with_value(rest.value - part.quantity.value)
            price = variant.reprice(part, printed) if variant.reprice else None
            parts.append(Part(part.contract, quantity, price or part.price))
        return _Sale(load, parts, None if ungraded else plan)

    def _as_split(self, match: LoadMatch) -> list[tuple[Part, StatementLine | None]]:
        ours = {printed: line.part for line, printed in match.pairs if line and printed}
        parts = [self._printed_part(match, printed, ours.get(printed)) for printed in match.printed]
        found = [part for part in parts if part]
        if len(found) == len(parts):
            return list(zip(found, match.printed, strict=True))
        if not match.lines:
            raise InputError(())
        return [(line.part, printed) for line, printed in match.pairs if line]

    def _printed_part(self, match: LoadMatch, printed: StatementLine, ours: Part | None) -> Part | None:
        """The part that a line says it sells, at the price that the terms give for that."""
        pricer = self.settlement.pricer
        prices = dict(pricer.prices)
        at_spot = printed.contract or any(line.part.contract == SPOT for line in match.lines)
        if spot := pricer.spot(match.ticket, match.printed if at_spot else ()):
            prices[SPOT] = spot
        if printed.contract:
            contract = pricer.contract_named(printed.contract)
            name: str | None = contract.id if contract else SPOT
        else:
            priced = (
                name for name, price in prices.items() if printed.price and price.value == printed.price.value
            )
            name = next(priced, ours.contract if ours else None)
        if name is None or name not in prices or printed.quantity is None:
            return None
        return Part(name, printed.quantity, prices[name])


def _shows(printed: StatementLine, part: Part) -> bool:
    """Whether the working is the statement's as well as the amount. Some fold deductions into the price."""
    if printed.quantity and abs(printed.quantity.value - part.quantity.value) > CENT:
        return False
    return not (printed.price and printed.deductions) or printed.price.value == part.price.value
