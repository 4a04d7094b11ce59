"""Finds the conventions that a statement follows, where the terms leave them open."""

from collections.abc import Collection, Sequence

from tieout.procedures.grain.effects import Agreed
from tieout.procedures.grain.labels import clauses_named
from tieout.procedures.grain.matching import compare_loads
from tieout.procedures.grain.records import GrainCase, Statement, StatementLine, Ticket
from tieout.procedures.grain.rounding import Rounding
from tieout.procedures.grain.settlement import Settlement

_LOADS_TRIED = 25

Convention = tuple[Rounding, Collection[str]]


def best_convention(
    case: GrainCase, agreed: Agreed, printed: dict[Ticket, list[StatementLine]]
) -> Convention:
    """The rounding, and the clauses totalled at the foot, under which most lines come out exactly.

    On a tie the commoner convention wins, so that a departure is never explained away by an odd one.
    """
    statement = case.statement
    if statement is None:
        return case.terms.roundings[0], ()
    options = [
        (rounding, footed) for rounding in case.terms.roundings for footed in _footings(case, statement)
    ]
    if len(options) == 1:
        return options[0]
    best, best_fit = options[0], (-1, -1)
    for option in options:
        settlement = Settlement(case, agreed, *option)
        settlement.settle_loads(printed, _LOADS_TRIED)
        amounts, quantities, tried = _fit(settlement, statement, printed)
        if (amounts, quantities) > best_fit:
            best, best_fit = option, (amounts, quantities)
        if amounts == quantities == tried:
            break
    return best


def _footings(case: GrainCase, statement: Statement) -> Sequence[Collection[str]]:
    if not statement.others:
        return [()]
    by_line = [clause for clause in case.terms.all_clauses if not clause.once]
    labels = [line.label for line in statement.others]
    named = {name for each in clauses_named(labels, by_line) for name in each}
    return [named, ()] if named else [()]


def _fit(
    settlement: Settlement, statement: Statement, printed: dict[Ticket, list[StatementLine]]
) -> tuple[int, int, int]:
    comparison = compare_loads(settlement, statement, printed, ())
    pairs = [(line, other) for match in comparison.loads for line, other in match.pairs if line and other]
    amounts = sum(not comparison.judge.gap([line], [other]) for line, other in pairs)
    quantities = sum(
        not other.quantity or other.quantity.value == line.part.quantity.value for line, other in pairs
    )
    return amounts, quantities, len(pairs)
