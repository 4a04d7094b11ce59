"""A settlement's own pictures: the waterfall from settled to recomputed, and the terms side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate, pairwise

from tieout.core.exact import ZERO
from tieout.core.exhibits import Cell
from tieout.core.procedure import Finding
from tieout.procedures.grain.outcome import GrainOutcome
from tieout.procedures.grain.scales import Bands, Flat, Range, Scale, Tier, Tiers, Water
from tieout.procedures.grain.terms import Clause, Effect, Period
from tieout.web.words import day

Phrase = Sequence[Cell]  # words, with each figure as its node

_STEPS_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Step:
    """One bar. `start` and `end` are percents of the chart's width."""

    finding: Finding
    start: float
    end: float


def waterfall(outcome: GrainOutcome) -> list[Step]:
    """The scale spans only the sums that the net passes through: from zero, no step would show."""
    findings = list(outcome.findings)
    if len(findings) > _STEPS_SHOWN:
        findings, rest = findings[: _STEPS_SHOWN - 1], findings[_STEPS_SHOWN - 1 :]
        total = sum((each.amount for each in rest), ZERO)
        findings.append(Finding(f"{len(rest)} more", total, "All of them are listed under Findings."))
    levels = list(accumulate((each.amount for each in findings), initial=ZERO))
    low, spread = min(levels), max(levels) - min(levels) or Decimal(1)
    places = [round(2 + 96 * float((level - low) / spread), 2) for level in levels]
    return [Step(finding, *ends) for finding, ends in zip(findings, pairwise(places), strict=True)]


@dataclass(frozen=True, slots=True)
class TermsCard:
    title: str
    dates: str
    governs: bool | None  # None for the terms that hold under any schedule
    clauses: Sequence[tuple[str, Sequence[Phrase]]]


def terms_cards(outcome: GrainOutcome) -> list[TermsCard]:
    terms, governing = outcome.case.terms, outcome.settlement.schedule
    cards = [
        TermsCard(
            schedule.name,
            _dates(schedule.period),
            governing is not None and governing.value == schedule.name,
            [_worded(clause, terms.unit) for clause in schedule.clauses],
        )
        for schedule in terms.schedules
    ]
    if terms.clauses:
        title = "Under any schedule" if cards else "Discounts and charges"
        cards.append(TermsCard(title, "", None, [_worded(clause, terms.unit) for clause in terms.clauses]))
    return cards


def _dates(period: Period | None) -> str:
    ends = {"from": period.start, "until": period.end} if period else {}
    return " ".join(f"{word} {day(end)}" for word, end in ends.items() if end)


def _worded(clause: Clause, unit: str) -> tuple[str, list[Phrase]]:
    basis = {
        Effect.WEIGHT_PERCENT: "of weight",
        Effect.VALUE_PERCENT: "of value",
        Effect.PER_UNIT: f"a wet {unit}" if clause.on_wet else f"a {unit}",
        Effect.PER_LOAD: "a load",
    }[clause.effect]
    phrases = list(_phrases(clause.scale, basis))
    limits = {
        "at most": clause.cap,
        "at least": clause.minimum,
        "plus tax of": clause.tax,
        "the payee's share is": clause.share,
    }
    phrases += [[words, node] for words, node in limits.items() if node]
    if only := clause.only_if:
        phrases.append([f"only where {only.reading.replace('_', ' ')} is", *_range(only)])
    if clause.flags:
        phrases.append([f"only on a load marked {' or '.join(clause.flags).replace('_', ' ')}"])
    if clause.period:
        phrases.append([_dates(clause.period)])
    return clause.name, phrases


def _phrases(scale: Scale, basis: str) -> Iterator[Phrase]:
    match scale:
        case Flat():
            yield [scale.rate, basis]
        case Water():
            yield ["the water lost in drying to", scale.base]
        case Tiers():
            yield from (_tier(tier, basis) for tier in scale.tiers)
        case Bands():
            yield from ([band.total, f"{basis} at", *_range(band.span)] for band in scale.bands)
            yield from (
                ["then", *_tier(tier, basis)] for tier in (scale.beyond.tiers if scale.beyond else ())
            )


def _tier(tier: Tier, basis: str) -> Phrase:
    words: list[Cell] = [tier.flat, "plus" if tier.rate else basis] if tier.flat else []
    if tier.rate:
        words += [tier.rate, f"{basis} for each", tier.step or "point"]
    words += ["over" if tier.rising else "under", tier.start]
    words += ["as far as", tier.end] if tier.end else []
    return [*words, "counted from", tier.back_to] if tier.back_to else words


def _range(span: Range) -> Phrase:
    if span.least and span.most:
        return [span.least, "to", span.most]
    return [span.least, "or more"] if span.least else [span.most or "any reading", "or less"]
