"""The rate that a clause sets for one load."""

from tieout.core.exact import PERCENT, rounded
from tieout.core.graph import Graph, Number
from tieout.core.problems import InputError, error
from tieout.procedures.grain.grades import Grades, delivery_date
from tieout.procedures.grain.records import Ticket
from tieout.procedures.grain.rounding import Rounding, rounded_formulas
from tieout.procedures.grain.scales import Flat, OffScaleError, Rated
from tieout.procedures.grain.terms import PER_LOAD, PER_UNIT, RATE, Clause


class Rater:
    __slots__ = ("_formulas", "_grades", "_graph", "_mode", "_places")

    def __init__(self, graph: Graph, grades: Grades, rounding: Rounding) -> None:
        self._graph, self._grades = graph, grades
        self._places, self._mode = rounding.rate, rounding.mode
        self._formulas = rounded_formulas(rounding.rate or 0, rounding.mode)

    def rate(self, ticket: Ticket, clause: Clause) -> Number | None:
        """None where the clause does not apply to this load."""
        if (clause.flags or clause.period or clause.only_if) and not self._applies(ticket, clause):
            return None
        scale = clause.scale
        if type(scale) is Flat:
            return scale.rate
        reading = self._grades.for_clause(self._graph, ticket, clause)
        try:
            value, formula, inputs = scale.at(reading)
        except OffScaleError as failure:
            term = f"{clause.name} ({clause.rule.reference})"
            message = f"ticket {ticket.number}: under {term}, {reading.text} {failure}"
            raise InputError(error(message, ticket.span)) from None
        if clause.minimum or clause.cap:
            value, formula, inputs = _limited((value, formula, inputs), clause.minimum, clause.cap)
        effect = clause.effect
        if effect is PER_UNIT and self._places is not None:
            value, formula = rounded(value, self._places, self._mode), self._formulas.of(formula)
        unit = RATE if effect is PER_UNIT or effect is PER_LOAD else PERCENT
        node_id = f"{ticket.number}.{clause.name}.rate"
        return self._graph.derive(node_id, value, unit, clause.rule, formula, inputs)

    def _applies(self, ticket: Ticket, clause: Clause) -> bool:
        if clause.flags and not any(flag in (ticket.flags or ()) for flag in clause.flags):
            return False
        if clause.period and not clause.period.holds(delivery_date(ticket, clause.name).value):
            return False
        limits = clause.only_if
        return limits is None or limits.holds(self._grades.one(ticket, limits.reading, clause.name).value)


def _limited(rated: Rated, least: Number | None, cap: Number | None) -> Rated:
    value, formula, inputs = rated
    if least:
        value, formula = max(value, least.value), f"MAX({formula},{{{len(inputs)}}})"
        inputs = (*inputs, least)
    if cap:
        value = max(-cap.value, min(value, cap.value))
        formula = f"MAX(-{{{len(inputs)}}},MIN({formula},{{{len(inputs)}}}))"
        inputs = (*inputs, cap)
    return value, formula, inputs
