"""A recomputed settlement, set against the statement."""

from collections.abc import Hashable, Sequence
from decimal import Decimal
from operator import itemgetter
from typing import Any

from tieout.core.exact import HUNDRED, MONEY, ZERO, money_text, rounded
from tieout.core.exhibits import Exhibit
from tieout.core.graph import Node, Number
from tieout.core.problems import Problem
from tieout.core.procedure import Finding
from tieout.core.readings import Reading
from tieout.core.sources import Span
from tieout.procedures.grain.cautions import cautions
from tieout.procedures.grain.conventions import best_convention
from tieout.procedures.grain.diagnosis.findings import diagnose
from tieout.procedures.grain.diagnosis.ledger import Entry
from tieout.procedures.grain.effects import in_effect
from tieout.procedures.grain.exhibits import exhibits
from tieout.procedures.grain.matching import Comparison, compare_extras, compare_loads, lines_by_ticket
from tieout.procedures.grain.records import GrainCase, Statement
from tieout.procedures.grain.settlement import Settlement
from tieout.procedures.grain.summary import summary_claims
from tieout.procedures.grain.verdicts import Verdict, meaning_of, verdict_for

# Shown in place of a verdict when there is no statement to judge. The JSON verdict is then null.
NO_STATEMENT = "NO STATEMENT"

Cite = tuple[str, Span, str | None]  # a line's id, its place and its ticket
_LINE_ID = itemgetter(0)


def _cites(comparison: Comparison) -> list[Cite]:
    tickets = [match.ticket for match in comparison.defective]
    cites: list[Cite] = [(each.line_id, each.span, each.number) for each in tickets]
    cites.sort(key=_LINE_ID)
    return cites + [(line.line_id, line.span, line.ticket) for line in comparison.cited]


class GrainOutcome:
    """Without a statement there is only the net: `settled`, `variance` and `comparison` are None."""

    def __init__(self, case: GrainCase, readings: Sequence[Reading]) -> None:
        self.case = case
        agreed = in_effect(case, readings)
        printed, strays = lines_by_ticket(case)
        self.settlement = Settlement(case, agreed, *best_convention(case, agreed, printed))
        self.settlement.settle_loads(printed)
        self.graph = self.settlement.graph
        self.headline = self.settlement.settle_net()
        self.settled: Number | None = None
        self.variance: Number | None = None
        self.tolerance: Number | None = None
        self.comparison: Comparison | None = None
        self.judged: Verdict | None = None
        self._cites: list[Cite] = []
        self._entries: list[Entry] | None = None
        if case.statement:
            self.comparison = compare_loads(self.settlement, case.statement, printed, strays)
            compare_extras(self.settlement, case.statement, self.comparison)
            self._cites = _cites(self.comparison)
            self._judge(case.statement, self.comparison)

    def _judge(self, statement: Statement, comparison: Comparison) -> None:
        graph, rule, net = self.graph, self.case.terms.book.net, self.headline
        printed = (
            [statement.net]
            if statement.net
            else [line.amount for line in (*statement.loads, *statement.others)]
        )
        total = rounded(sum([each.value for each in printed], ZERO))
        self.settled = graph.figure("settled", total, MONEY, rule, "ROUND(SUM({*}),2)", *printed).quoted()
        self.variance = graph.figure(
            "variance", net.value - total, MONEY, rule, "{0}-{1}", net, self.settled
        ).quoted()
        self.tolerance = self._tolerance()
        allowed = self.tolerance.value if self.tolerance else ZERO
        variance = self.variance.value
        self.judged = verdict_for(
            ticket_cited=bool(comparison.defective),
            lines_cited=bool(self._cites),
            inside_tolerance=min(abs(variance), abs(variance - rounded(comparison.pennies))) <= allowed,
            variance=variance,
        )

    def _tolerance(self) -> Number | None:
        terms, net = self.case.terms, self.headline
        amount, percent = terms.tolerance_amount, terms.tolerance_percent
        if percent is None:
            return amount and self.graph.figure(
                "tolerance", amount.value, MONEY, terms.book.net, "{0}", amount
            )
        value, formula = rounded(abs(net.value) * percent.value / HUNDRED), "ROUND(ABS({0})*{1}/100,2)"
        if amount is None:
            return self.graph.figure("tolerance", value, MONEY, terms.book.net, formula, net, percent)
        return self.graph.figure(
            "tolerance",
            max(value, amount.value),
            MONEY,
            terms.book.net,
            f"MAX({formula},{{2}})",
            net,
            percent,
            amount,
        )

    @property
    def entries(self) -> list[Entry]:
        """Diagnosis waits until it is asked for, and runs once."""
        if self._entries is None:
            self._entries = self._diagnosed()
        return self._entries

    def _diagnosed(self) -> list[Entry]:
        statement, comparison = self.case.statement, self.comparison
        if not (statement and comparison and self.settled and self.variance):
            return []
        if not (self.variance.value or self._cites or any(match.unpaid for match in comparison.loads)):
            return []
        return diagnose(self.settlement, statement, comparison, self.settled, self.variance.value)

    @property
    def findings(self) -> Sequence[Finding]:
        return [entry.finding() for entry in self.entries]

    @property
    def verdict(self) -> str:
        return self.judged or NO_STATEMENT

    @property
    def meaning(self) -> str:
        if self.judged is None or self.variance is None:
            return "There is no statement to check."
        if self.judged is Verdict.RECONCILED and self.headline.caveats():
            return (
                "The statement agrees with the records on file, but some of its own figures are unverified."
            )
        if self.judged is Verdict.TERMS_DISPUTE and any(entry.is_unpaid_load for entry in self.entries):
            return "No printed line is wrong, but a load is missing. Ask the elevator where it was settled."
        return meaning_of(self.judged, self.variance.value)

    @property
    def departs(self) -> bool:
        return self.judged not in (None, Verdict.RECONCILED)

    @property
    def at_stake(self) -> Decimal:
        return abs(self.variance.value) if self.variance else ZERO

    @property
    def answer(self) -> Hashable:
        return self.headline.value, self.judged, tuple(line_id for line_id, _, _ in self._cites)

    @property
    def cited(self) -> Sequence[Span]:
        return [span for _, span, _ in self._cites]

    @property
    def warnings(self) -> Sequence[Problem]:
        return cautions(self.settlement)

    def distance(self, other: "GrainOutcome") -> Decimal:
        moved = abs(self.headline.value - other.headline.value)
        return (
            max(moved, abs(self.variance.value - other.variance.value))
            if self.variance and other.variance
            else moved
        )

    def why(self) -> Sequence[Node[str]]:
        return summary_claims(self.graph, self.headline, self.settled, self.variance, self.entries)

    def exhibits(self) -> Sequence[Exhibit]:
        figures = {
            "Recomputed net": self.headline,
            "Settled": self.settled,
            "Variance": self.variance,
            "Tolerance": self.tolerance,
        }
        return exhibits(self.settlement, self.comparison, figures)

    def row(self) -> dict[str, Any]:
        settlement = self.settlement
        amendments = [
            {
                "kind": extra.name,
                "amount": money_text(extra.signed),
                "effective_date": day.isoformat() if (day := extra.reading.candidate.day) else None,
            }
            for extra in settlement.extras
            if extra.reading
        ]
        return {
            "verdict": self.judged and str(self.judged),
            "net_settlement": money_text(self.headline.value),
            "settled": self.settled and money_text(self.settled.value),
            "variance": self.variance and money_text(self.variance.value),
            "schedule": settlement.schedule and settlement.schedule.value,
            "tickets_excluded": sorted(
                each.line_id for each in self.case.tickets if each not in settlement.lines
            ),
            "amendment": amendments[0] if amendments else None,
            "amendments": amendments,
            "cites": [
                {"line_id": line_id, "line": span.text, "ticket": ticket}
                for line_id, span, ticket in self._cites
            ],
        }
