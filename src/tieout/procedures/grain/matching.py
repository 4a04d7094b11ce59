"""Lines up the statement with the recomputed settlement, and picks out the lines that depart."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from operator import itemgetter

from tieout.core.exact import ZERO, rounded
from tieout.procedures.grain.labels import clauses_named, names
from tieout.procedures.grain.loads import Line
from tieout.procedures.grain.records import GrainCase, Statement, StatementLine, Ticket, digits_key, match_key
from tieout.procedures.grain.settlement import Extra, Settlement

CENT = Decimal("0.01")

# What digits that a statement does not print may be worth on a line: a hundredth of a bushel of soybeans.
_MOST_UNSEEN = Decimal("0.15")


def lines_by_ticket(case: GrainCase) -> tuple[dict[Ticket, list[StatementLine]], list[StatementLine]]:
    """The statement's lines for each ticket, and those that are for no ticket on file."""
    tickets = {match_key(ticket.number): ticket for ticket in case.tickets}
    printed: dict[Ticket, list[StatementLine]] = {}
    strays = []
    for line in case.statement.loads if case.statement else ():
        if ticket := tickets.get(match_key(line.label)):
            printed.setdefault(ticket, []).append(line)
        else:
            strays.append(line)
    if not strays:
        return printed, strays
    spare = [ticket for ticket in case.tickets if ticket not in printed]
    repeats = Counter(digits_key(ticket.number) for ticket in spare)
    by_digits = {key: ticket for ticket in spare if repeats[key := digits_key(ticket.number)] == 1}
    for line in strays:
        if ticket := by_digits.get(digits_key(line.label)):
            printed.setdefault(ticket, []).append(line)
    return printed, [line for line in strays if digits_key(line.label) not in by_digits]


class Judge:
    """Says whether a printed amount is ours, at the precision that the statement prints."""

    def __init__(self, settlement: Settlement, statement: Statement) -> None:
        rounding = settlement.calculator.rounding
        self.mode, self.places = rounding.mode, rounding.money
        if self.places > 2:
            printed = max(
                (-int(line.amount.value.as_tuple().exponent) for line in statement.loads), default=2
            )
            self.places = max(2, min(self.places, printed))
        self.lenient = len(settlement.terms.roundings) > 1

    def gap(self, lines: Sequence[Line], printed: Sequence[StatementLine]) -> Decimal:
        ours = sum([line.amount.value for line in lines], ZERO)
        return rounded(ours, self.places, self.mode) - sum([line.amount.value for line in printed], ZERO)

    def same(self, line: Line, printed: StatementLine) -> bool:
        """`agrees`, for one line a side."""
        if self.lenient:
            return self.agrees([line], [printed])
        return rounded(line.amount.value, self.places, self.mode) == printed.amount.value

    def agrees(self, lines: Sequence[Line], printed: Sequence[StatementLine]) -> bool:
        """With rounding unstated, a cent on each figure and the last digit of a quantity prove nothing."""
        gap = self.gap(lines, printed)
        if not gap or not self.lenient:
            return not gap
        price = max(line.part.price.value for line in lines)
        shown = abs(sum(line.part.quantity.value for line in lines) - total_quantity(printed))
        quantity_slack = shown * price if shown <= CENT else ZERO
        unseen_slack = min(CENT * price, _MOST_UNSEEN)
        return abs(gap) <= quantity_slack + sum(
            unseen_slack + CENT * (len(line.charges) + 1) for line in lines
        )


@dataclass(slots=True, eq=False)
class LoadMatch:
    ticket: Ticket
    lines: Sequence[Line]  # none for an excluded ticket
    printed: Sequence[StatementLine]  # not counting the repeats
    repeats: Sequence[StatementLine] = ()
    pairs: Sequence[tuple[Line | None, StatementLine | None]] = ()
    wrong: Sequence[StatementLine] = ()
    unpaid: Sequence[Line] = ()

    def repeated(self, repeat: StatementLine) -> Line:
        """Our line for the part that a repeat pays again."""
        return min(self.lines, key=lambda line: abs(line.amount.value - repeat.amount.value))


@dataclass(slots=True, eq=False)
class ExtraMatch:
    """Sums on the settlement as a whole, beside the line that prints them. Either side may be missing."""

    extras: list[Extra]
    printed: StatementLine | None
    wrong: bool = False

    @property
    def ours(self) -> Decimal:
        return sum((extra.signed for extra in self.extras), ZERO)


@dataclass(slots=True)
class Comparison:
    judge: Judge
    loads: list[LoadMatch]
    strays: Sequence[StatementLine]
    extras: list[ExtraMatch] = field(default_factory=list)
    pennies: Decimal = ZERO  # differences that are only rounding

    @property
    def defective(self) -> list[LoadMatch]:
        """Excluded tickets that the statement paid all the same."""
        return [match for match in self.loads if match.printed and not match.lines]

    @property
    def cited(self) -> list[StatementLine]:
        lines: list[StatementLine] = []
        for match in self.loads:
            lines += match.wrong
            lines += match.repeats
        lines += self.strays
        lines += [extra.printed for extra in self.extras if extra.wrong and extra.printed]
        return sorted(lines, key=_place) if lines else lines


def _place(line: StatementLine) -> tuple[int, int]:
    return line.span.page or 0, line.span.line


def compare_loads(
    settlement: Settlement,
    statement: Statement,
    printed: dict[Ticket, list[StatementLine]],
    strays: Sequence[StatementLine],
) -> Comparison:
    comparison = Comparison(Judge(settlement, statement), [], strays)
    for ticket in settlement.case.tickets:
        lines, theirs = settlement.lines.get(ticket, []), printed.get(ticket, [])
        if lines:
            comparison.loads.append(_match_load(settlement, comparison, ticket, lines, theirs))
        elif ticket.id in settlement.agreed.excluded:
            pairs = [(None, line) for line in theirs]
            comparison.loads.append(LoadMatch(ticket, (), theirs, pairs=pairs, wrong=theirs))
    return comparison


def _match_load(
    settlement: Settlement,
    comparison: Comparison,
    ticket: Ticket,
    lines: Sequence[Line],
    theirs: Sequence[StatementLine],
) -> LoadMatch:
    judge = comparison.judge
    printed, repeats = _without_repeats(settlement, lines, theirs) if len(theirs) > 1 else (theirs, [])
    match = LoadMatch(ticket, lines, printed, repeats, _pair(settlement, lines, printed))
    if printed and len(printed) != len(lines) and judge.agrees(lines, printed):  # a split printed on one line
        comparison.pennies += judge.gap(lines, printed)
        return match
    wrong, unpaid = [], []
    for line, other in match.pairs:
        if other is None:
            unpaid += [line] if line else []
        elif line and judge.same(line, other):
            if judge.lenient:
                comparison.pennies += judge.gap([line], [other])
        else:
            wrong.append(other)
    match.wrong, match.unpaid = wrong, unpaid
    return match


def _without_repeats(
    settlement: Settlement, lines: Sequence[Line], theirs: Sequence[StatementLine]
) -> tuple[list[StatementLine], list[StatementLine]]:
    """A ticket twice under one contract is a repeat. With no contract printed, the price stands for it."""
    contracts = settlement.terms.contracts
    can_split = len(contracts) != 1 or contracts[0].quantity is not None
    firsts: list[StatementLine] = []
    repeats: list[StatementLine] = []
    for line in theirs:
        if line.contract:
            repeated = any(match_key(line.contract) == match_key(each.contract or "") for each in firsts)
        else:
            same = [each for each in firsts if not can_split or _price(each) == _price(line)]
            repeated = any(
                len(firsts) >= len(lines) or each.amount.value == line.amount.value for each in same
            )
        (repeats if repeated else firsts).append(line)
    return firsts, repeats


def _price(line: StatementLine) -> Decimal | None:
    return line.price.value if line.price else None


def _pair(
    settlement: Settlement, lines: Sequence[Line], printed: Sequence[StatementLine]
) -> list[tuple[Line | None, StatementLine | None]]:
    """Pair the parts of a split load by contract, then by price, then in order."""
    if len(lines) == 1 == len(printed):
        return [(lines[0], printed[0])]

    partners: dict[int, StatementLine] = {}
    options = [
        (_likeness(settlement, line, other), position, other)
        for position, line in enumerate(lines)
        for other in printed
    ]
    for _, position, other in sorted(options, key=itemgetter(0), reverse=True):
        if position not in partners and other not in partners.values():
            partners[position] = other
    pairs: list[tuple[Line | None, StatementLine | None]] = [
        (line, partners.get(n)) for n, line in enumerate(lines)
    ]
    return pairs + [(None, other) for other in printed if other not in partners.values()]


def _likeness(settlement: Settlement, line: Line, printed: StatementLine) -> tuple[bool, bool]:
    contract = settlement.pricer.contract_named(printed.contract)
    same_contract = contract is not None and contract.id == line.part.contract
    return same_contract, _price(printed) == line.part.price.value


def compare_extras(settlement: Settlement, statement: Statement, comparison: Comparison) -> None:
    waiting = list(settlement.extras)
    if not (waiting or statement.others):
        return
    totalled = clauses_named([line.label for line in statement.others], settlement.terms.all_clauses)
    matches = [ExtraMatch([], line) for line in statement.others]
    for exact in (True, False):
        for match, clause_names in zip(matches, totalled, strict=True):
            if not match.extras and match.printed:
                match.extras = _extras_for(match.printed, clause_names, waiting, exact)
                waiting = [extra for extra in waiting if extra not in match.extras]
    for match in matches:
        _judge_extra(match, statement, comparison)
    comparison.extras = matches + [ExtraMatch([extra], None) for extra in waiting]


def _extras_for(
    line: StatementLine, clause_names: Sequence[str], waiting: Sequence[Extra], exact: bool
) -> list[Extra]:
    """First any sum that the line equals; on the second pass, what its words name."""
    if exact:
        return [extra for extra in waiting if not extra.clause and extra.signed == line.amount.value][:1]
    if clauses := [extra for extra in waiting if extra.clause and extra.name in clause_names]:
        return clauses
    return [extra for extra in waiting if not extra.clause and names(line.label, extra.name)][:1]


def _judge_extra(match: ExtraMatch, statement: Statement, comparison: Comparison) -> None:
    """A charge on all loads is wrong in its own right only if it does not fit the loads that were paid."""
    assert match.printed is not None
    printed, judge = match.printed.amount.value, comparison.judge
    if printed == rounded(match.ours, 2, judge.mode):
        return
    fitting = [match.ours]
    slack = ZERO
    if len(match.extras) == 1 and (rate := match.extras[0].unit_rate) is not None:
        once_each = [line for load in comparison.loads for line in load.printed]
        fitting += [rate * total_quantity(lines) for lines in (statement.loads, once_each)]
    elif totalled := [extra.name for extra in match.extras if extra.clause and not extra.clause.once]:
        paid = [line for load in comparison.loads for line in load.lines if line not in load.unpaid]
        again = [load.repeated(line) for load in comparison.loads for line in load.repeats]
        fitting += [-footed_total(lines, totalled) for lines in (paid, paid + again)]
        # A total rounded once differs by pennies from the sum of lines that were each rounded.
        slack = CENT * len(paid) * len(totalled) / 2
    gaps = [rounded(each, places, judge.mode) - printed for each in fitting for places in (2, judge.places)]
    if abs(nearest := min(gaps, key=abs)) <= slack:
        comparison.pennies += nearest
    else:
        match.wrong = True


def footed_total(lines: Sequence[Line], clause_names: Sequence[str]) -> Decimal:
    return sum(
        (line.footed[name].value for line in lines for name in clause_names if name in line.footed), ZERO
    )


def total_quantity(lines: Sequence[StatementLine]) -> Decimal:
    return sum([line.quantity.value for line in lines if line.quantity], ZERO)
