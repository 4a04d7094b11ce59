"""Finds the one rate, in one clause, that would give the amounts printed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from tieout.core.exact import ONE, ZERO, rounded
from tieout.core.graph import Number
from tieout.procedures.grain.diagnosis.replay import Replayer, Slip
from tieout.procedures.grain.diagnosis.slips import added_shrink, swapped
from tieout.procedures.grain.matching import LoadMatch
from tieout.procedures.grain.terms import Clause, Effect, Stage

_MOST_PLACES = 5
_LOADS_PROBED = 4
# Enough decimals fit any one amount, so one line alone is evidence only if the rate's last digit
# moves it by this much.
_TELLING_STEP = Decimal("0.05")


@dataclass(slots=True)
class Fit:
    slip: Slip
    explains: Sequence[LoadMatch]
    missed: int  # departing loads that the rate would move, but not to what is printed
    upset: int  # agreeing loads that it would move
    step: Decimal  # what the rate's last digit is worth on the load probed

    @property
    def convincing(self) -> bool:
        if len(self.explains) > 1:
            return len(self.explains) > self.missed
        return not self.missed and self.step >= _TELLING_STEP


def fit_rate(replayer: Replayer, departing: Sequence[LoadMatch], agreeing: Sequence[LoadMatch]) -> Fit | None:
    """The rate that explains the most loads, solved for on those that depart most."""
    by_size = sorted(
        departing,
        key=lambda match: (-abs(replayer.judge.gap(match.lines, match.printed)), match.ticket.number),
    )
    best: Fit | None = None
    for probe in by_size[:_LOADS_PROBED]:
        for slip, step in _solutions(replayer, probe):
            explains = [match for match in departing if replayer.reproduces(match, [slip])]
            missed = sum(replayer.moves(match, slip) for match in departing) - len(explains)
            fit = Fit(slip, explains, missed, sum(replayer.moves(match, slip) for match in agreeing), step)
            if fit.convincing and (best is None or _merit(fit) > _merit(best)):
                best = fit
        if best and len(best.explains) == len(departing):
            break
    if best and len(best.explains) == 1:
        best.slip.words += ", to judge by this line alone"
    return best


def _merit(fit: Fit) -> tuple[int, int, Decimal]:
    return len(fit.explains), -fit.upset - fit.missed, fit.step


def _solutions(replayer: Replayer, probe: LoadMatch) -> Iterator[tuple[Slip, Decimal]]:
    """An amount is all but linear in each rate, so two trials locate it. Short roundings are then tested."""
    settlement = replayer.settlement
    dormant = [clause for clause in settlement.terms.dormant if clause.stage is Stage.WEIGHT]
    printed = sum(line.amount.value for line in probe.printed)
    for clause in (*settlement.plan_for(probe.ticket).clauses, *dormant):
        for rate in () if clause.once else clause.scale.rates():
            trials = [replayer.lines(probe, [_at(clause, rate, value, dormant)]) for value in (ZERO, ONE)]
            at_zero, at_one = (sum((line.amount.value for line in lines or ()), ZERO) for lines in trials)
            if not all(trials) or at_zero == at_one:
                continue
            for value, places in _roundings((printed - at_zero) / (at_one - at_zero), rate.value):
                slip = _at(clause, rate, value, dormant)
                if replayer.reproduces(probe, [slip]):
                    yield slip, abs(at_one - at_zero).scaleb(-places)
                    break


def _roundings(estimate: Decimal, agreed: Decimal) -> Iterator[tuple[Decimal, int]]:
    tried = [agreed]
    for places in range(_MOST_PLACES + 1):
        value = rounded(estimate, places)
        if value not in tried and value * agreed >= 0:
            tried.append(value)
            yield value, places


def _at(clause: Clause, rate: Number, value: Decimal, dormant: Sequence[Clause]) -> Slip:
    altered = clause.with_scale(clause.scale.with_rate(rate, rate.with_value(value)))
    if clause in dormant:
        return added_shrink(altered)
    words = rate_words(clause, value, rate.value) if value else f"leaves out {clause.name}"
    return swapped("different-rate", words, clause, altered)


def rate_words(clause: Clause, used: Decimal, agreed: Decimal) -> str:
    percent = clause.effect in (Effect.WEIGHT_PERCENT, Effect.VALUE_PERCENT)
    used_text, agreed_text = (f"{abs(each):f}%" if percent else f"${abs(each):f}" for each in (used, agreed))
    return f"works {clause.name} at {used_text} where the terms say {agreed_text}"
