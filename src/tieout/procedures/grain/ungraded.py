"""Loads known only from the statement, without the grades that their deductions depend on."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.core.graph import Number
from tieout.core.problems import InputError, error
from tieout.procedures.grain.loads import Line, LoadCalculator, Part, Weighed, part_id
from tieout.procedures.grain.records import StatementLine, Ticket
from tieout.procedures.grain.terms import Clause, Stage

_CAVEAT = "with no grades on file, the deductions are the statement's own, and are unverified"


def can_grade(ticket: Ticket, clauses: Sequence[Clause]) -> bool:
    """Whether the load's own record has all that its money clauses need."""
    return all(
        (ticket.date is not None if clause.clock else all(each in ticket.grades for each in clause.readings))
        and not (clause.flags and ticket.flags is None)
        for clause in clauses
        if clause.stage is not Stage.WEIGHT or any(other.on_wet for other in clauses)
    )


def lines_less_printed_deductions(
    calculator: LoadCalculator, load: Weighed, parts: Sequence[Part], printed: Sequence[StatementLine]
) -> list[Line]:
    """The price and the arithmetic can still be checked."""
    lines = []
    for position, part in enumerate(parts):
        name = part_id(load.ticket, part, parts)
        charges = {}
        if position < len(printed):
            charges["unverified deductions"] = _printed_deductions(calculator, printed[position])
        lines.append(calculator.line(name, load, part, calculator.value(name, part), charges, {}))
    return lines


def _printed_deductions(calculator: LoadCalculator, line: StatementLine) -> Number:
    if line.deductions:
        return replace(line.deductions, caveat=_CAVEAT)
    if not (line.quantity and line.price):
        raise InputError(error("with no tickets, a line must give its price or its deductions", line.span))
    value = line.quantity.value * line.price.value - line.amount.value
    rule, inputs = calculator.terms.book.discount, (line.quantity, line.price, line.amount)
    deductions = calculator.money(f"{line.line_id}.deductions", value, rule, "{0}*{1}-{2}", inputs)
    deductions.caveat = _CAVEAT
    return deductions
