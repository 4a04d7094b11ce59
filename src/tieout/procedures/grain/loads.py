"""One load, from its scale weight to what it is worth."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from tieout.core.exact import HUNDRED, MONEY, PERCENT, ZERO, rounded
from tieout.core.graph import Graph, Node, Number, Rule, sum_of
from tieout.core.problems import InputError, error
from tieout.procedures.grain.formulas import Product, sum_formula
from tieout.procedures.grain.rating import Rater
from tieout.procedures.grain.records import Ticket
from tieout.procedures.grain.rounding import Rounding, rounded_formulas
from tieout.procedures.grain.terms import PER_UNIT, QUALITY, RATE, WEIGHT, Clause, Effect, Stage, Terms

KILOGRAMS = {"lb": Decimal("0.45359237"), "kg": Decimal(1), "tonne": Decimal(1000)}


@dataclass(slots=True)
class Weighed:
    ticket: Ticket
    wet: Number
    net: Number
    owned: Number  # the payee's share of the net


@dataclass(slots=True)
class Part:
    """The part of a load that sells under one contract, or at spot."""

    contract: str
    quantity: Number
    price: Number


@dataclass(slots=True, eq=False)
class Line:
    """What the statement should say for one part of a load."""

    load: Weighed
    part: Part
    value: Number
    amount: Number
    charges: dict[str, Number]  # by clause
    footed: dict[str, Number]  # those that the statement totals at its foot instead

    @property
    def deductions(self) -> Decimal:
        return self.value.value - self.amount.value


@dataclass(slots=True, eq=False)
class Plan:
    """The clauses in force, sorted by what they do to a load. It is made once for all that share them."""

    clauses: Sequence[Clause]
    weight: list[Clause]
    pooled: list[Clause]  # their rates are added up, and charged as one discount
    separate: list[Clause]


class LoadCalculator:
    """Applies one set of terms. Diagnosis runs another under altered ones, to see what the statement did."""

    def __init__(
        self,
        graph: Graph,
        terms: Terms,
        rounding: Rounding,
        rater: Rater,
        basis: tuple[Node[Any], ...] = (),
        footed: Collection[str] = (),
    ) -> None:
        self.graph, self.terms, self.rounding = graph, terms, rounding
        self.footed = footed  # names of the clauses that the statement totals at its foot
        self._basis = basis  # what chose the clauses: the schedule, and any waiver
        self._rater, self._book = rater, terms.book
        self._quantity_places, self._money_places, self._mode = (
            rounding.quantity,
            rounding.money,
            rounding.mode,
        )
        self._quantity_formulas = rounded_formulas(rounding.quantity, rounding.mode)
        self._money_formulas = rounded_formulas(rounding.money, rounding.mode)

    def plan(self, clauses: Sequence[Clause]) -> Plan:
        plan, pools = Plan(clauses, [], [], []), self.rounding.pooled_discounts
        for clause in clauses:
            if clause.stage is WEIGHT:
                plan.weight.append(clause)
            elif not clause.once:
                apart = clause.on_wet or clause.tax or clause.share or clause.name in self.footed
                pooled = pools and clause.stage is QUALITY and clause.effect is PER_UNIT and not apart
                (plan.pooled if pooled else plan.separate).append(clause)
        return plan

    def quantity(
        self, node_id: str, value: Decimal, rule: Rule, expression: str, inputs: tuple[Node[Any], ...]
    ) -> Number:
        value = rounded(value, self._quantity_places, self._mode)
        return self.graph.derive(
            node_id, value, self.terms.unit, rule, self._quantity_formulas.of(expression), inputs
        )

    def money(
        self, node_id: str, value: Decimal, rule: Rule, expression: str, inputs: tuple[Node[Any], ...]
    ) -> Number:
        value = rounded(value, self._money_places, self._mode)
        return self.graph.derive(node_id, value, MONEY, rule, self._money_formulas.of(expression), inputs)

    def weigh(self, ticket: Ticket, plan: Plan, unit_weight: Number) -> Weighed:
        if ticket.net_quantity:
            net = ticket.net_quantity
            wet = ticket.wet_quantity or self._wet_from_net(ticket, net, plan)
        else:
            wet = ticket.wet_quantity or self._wet(ticket, unit_weight)
            node_id, rule = f"{ticket.number}.net_quantity", self._book.net_quantity
            if plan.weight and (shrinks := self._shrinks(ticket, plan)):
                value = wet.value * _kept(ticket, shrinks) / HUNDRED
                net = self.quantity(
                    node_id, value, rule, f"{{0}}*(100{_less(len(shrinks))})/100", (wet, *shrinks)
                )
            else:
                net = self.quantity(node_id, wet.value, rule, "{0}", (wet,))
        if share := ticket.share or self.terms.share:
            value, rule = net.value * share.value / HUNDRED, self._book.allocation
            owned = self.quantity(f"{ticket.number}.share", value, rule, "{0}*{1}/100", (net, share))
            return Weighed(ticket, wet, net, owned)
        return Weighed(ticket, wet, net, net)

    def _wet(self, ticket: Ticket, divisor: Number) -> Number:
        weight = ticket.weight
        assert weight is not None
        value, expression = weight.value / divisor.value, "{0}/{1}"
        if weight.unit != divisor.unit:
            ours, theirs = KILOGRAMS[weight.unit], KILOGRAMS[divisor.unit]
            value, expression = value * ours / theirs, f"{{0}}*{ours}/{theirs}/{{1}}"
        rule = self._book.wet_quantity
        return self.quantity(f"{ticket.number}.wet_quantity", value, rule, expression, (weight, divisor))

    def _shrinks(self, ticket: Ticket, plan: Plan) -> list[Number]:
        """What each weight clause takes, as a percent of the wet quantity."""
        shrinks: list[Number] = []
        for clause in plan.weight:
            if not (rate := self._rater.rate(ticket, clause)):
                continue
            if clause.of_remaining and shrinks:
                value = rate.value * (HUNDRED - sum_of(shrinks)) / HUNDRED
                formula = f"{{0}}*(100{_less(len(shrinks))})/100"
                node_id = f"{ticket.number}.{clause.name}.of_wet"
                rate = self.graph.figure(node_id, value, PERCENT, clause.rule, formula, rate, *shrinks)
            shrinks.append(rate)
        return shrinks

    def _wet_from_net(self, ticket: Ticket, net: Number, plan: Plan) -> Number:
        if not any(each.on_wet for each in plan.clauses) or not (shrinks := self._shrinks(ticket, plan)):
            return net
        value = net.value * HUNDRED / _kept(ticket, shrinks)
        expression, rule = f"{{0}}*100/(100{_less(len(shrinks))})", self._book.net_quantity
        wet = self.quantity(f"{ticket.number}.wet_quantity", value, rule, expression, (net, *shrinks))
        wet.caveat = "wet quantities are worked back from net ones, and are unverified"
        return wet

    def lines(self, load: Weighed, parts: list[Part], plan: Plan) -> list[Line]:
        ticket, rater = load.ticket, self._rater
        pooled, rates = [], []
        for clause in plan.pooled:
            if rate := rater.rate(ticket, clause):
                pooled.append(rate)
        for clause in plan.separate:
            if rate := rater.rate(ticket, clause):
                rates.append((clause, rate))
        if len(parts) == 1:
            return [self._line(load, parts[0], ticket.number, pooled, rates)]
        return [self._line(load, part, part_id(ticket, part, parts), pooled, rates) for part in parts]

    def _line(
        self,
        load: Weighed,
        part: Part,
        name: str,
        pooled: list[Number],
        rates: list[tuple[Clause, Number]],
    ) -> Line:
        value = self.value(name, part)
        quality: list[Number] = []
        charges: dict[str, Number] = {}
        footed: dict[str, Number] = {}
        if pooled:
            rule, quantity = self._book.discount, part.quantity
            rate = self.graph.total(f"{name}.discount_rate", RATE, rule, pooled)
            discount = self.money(
                f"{name}.discount", rate.value * quantity.value, rule, "{0}*{1}", (rate, quantity)
            )
            charges["discount"] = discount
            quality.append(discount)
        for clause, rate in rates:
            charge = self._charge(name, load, part, clause, rate, value, quality)
            if clause.stage is QUALITY:
                quality.append(charge)
            (footed if clause.name in self.footed else charges)[clause.name] = charge
        return self.line(name, load, part, value, charges, footed)

    def value(self, name: str, part: Part) -> Number:
        quantity, price = part.quantity, part.price
        return self.money(
            f"{name}.value", quantity.value * price.value, self._book.price, "{0}*{1}", (quantity, price)
        )

    def line(
        self,
        name: str,
        load: Weighed,
        part: Part,
        value: Number,
        charges: dict[str, Number],
        footed: dict[str, Number],
    ) -> Line:
        worth, inputs = value.value, [value]
        for charge in charges.values():
            worth -= charge.value
            inputs.append(charge)
        formula = sum_formula(1, len(charges))
        amount = self.graph.derive(
            f"{name}.amount", worth, MONEY, self._book.discount, formula, tuple(inputs) + self._basis
        )
        return Line(load, part, value, amount, charges, footed)

    def _charge(
        self,
        name: str,
        load: Weighed,
        part: Part,
        clause: Clause,
        rate: Number,
        value: Number,
        quality: Sequence[Number],
    ) -> Number:
        product = Product(rate)
        if clause.effect is Effect.VALUE_PERCENT:
            product.times(value, less=quality if clause.stage is Stage.ASSESSMENT else ()).percent()
        elif clause.effect is Effect.PER_UNIT and not clause.on_wet:
            product.times(part.quantity)
        else:
            if clause.effect is Effect.PER_UNIT:
                product.times(load.wet)
            if part.quantity is not load.net:  # a part bears its share of what the whole load costs
                product.times(part.quantity).over(load.net)
        if clause.share:
            product.times(clause.share)
            if load.owned is load.net:
                product.percent()
            else:
                product.times(load.net).over(load.owned).percent()
        return self.taxed(f"{name}.{clause.name}", product, clause)

    def taxed(self, node_id: str, product: Product, clause: Clause) -> Number:
        value, rule, inputs = product.value, clause.rule, tuple(product.inputs)
        if clause.tax is None:
            return self.money(node_id, value, rule, product.formula, inputs)
        charge = self.money(f"{node_id}.before_tax", value, rule, product.formula, inputs)
        value = charge.value * (HUNDRED + clause.tax.value) / HUNDRED
        return self.money(node_id, value, rule, "{0}*(100+{1})/100", (charge, clause.tax))


def part_id(ticket: Ticket, part: Part, parts: Sequence[Part]) -> str:
    return ticket.number if len(parts) == 1 else f"{ticket.number}.{part.contract}"


@cache
def _less(count: int) -> str:
    return "".join([f"-{{{index}}}" for index in range(1, count + 1)])


def _kept(ticket: Ticket, shrinks: list[Number]) -> Decimal:
    kept = HUNDRED - sum_of(shrinks)
    if kept <= ZERO:
        raise InputError(
            error(f"the weight rules take all of ticket {ticket.number}; check their rates", ticket.span)
        )
    return kept
