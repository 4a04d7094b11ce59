"""Scales turn a reading, such as 17.2% moisture, into a rate."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal

from tieout.core.exact import HUNDRED, ZERO, rounded
from tieout.core.graph import Number
from tieout.core.records import copied


class OffScaleError(ValueError):
    """The terms do not say what this reading costs."""


# A rate, its formula, and the formula's inputs, of which the first is the reading.
Rated = tuple[Decimal, str, tuple[Number, ...]]


@dataclass(slots=True)
class Flat:
    rate: Number

    def at(self, reading: Number) -> Rated:
        return self.rate.value, "{1}", (reading, self.rate)

    def rates(self) -> Sequence[Number]:
        return (self.rate,)

    def with_rate(self, old: Number, new: Number) -> "Flat":
        return Flat(new)


@dataclass(slots=True)
class Water:
    """The percent of weight that drying to the base removes, and nothing for handling."""

    base: Number

    def at(self, reading: Number) -> Rated:
        base = self.base.value
        return (
            max(ZERO, reading.value - base) * HUNDRED / (HUNDRED - base),
            "MAX(0,{0}-{1})*100/(100-{1})",
            (reading, self.base),
        )

    def rates(self) -> Sequence[Number]:
        return ()

    def with_rate(self, old: Number, new: Number) -> "Water":
        return self


@dataclass(slots=True)
class Tier:
    """Charges `rate` for each `step` past `start`, as far as `end`."""

    start: Number
    rising: bool  # "over" rather than "under"
    rate: Number | None
    step: Number | None = None  # one point if None
    end: Number | None = None
    flat: Number | None = None  # charged once, on passing the start
    back_to: Number | None = None  # once passed, this tier alone applies, counted from here

    def with_rate(self, old: Number, new: Number) -> "Tier":
        tier = copied(self)
        tier.rate = new if self.rate is old else self.rate
        tier.flat = new if self.flat is old else self.flat
        return tier


@dataclass(slots=True)
class Range:
    """The readings between two ends, which are included. Either may be open."""

    least: Number | None
    most: Number | None

    def holds(self, reading: Decimal) -> bool:
        least, most = self.least, self.most
        return (least is None or least.value <= reading) and (most is None or reading <= most.value)


@dataclass(slots=True)
class Limits(Range):
    reading: str  # the name of the one that is limited


@dataclass(slots=True)
class Free(Range):
    """The readings that cost nothing."""

    def rated(self, reading: Number) -> Rated:
        return ZERO, "0", tuple(each for each in (reading, self.least, self.most) if each)


@dataclass(slots=True)
class Tiers:
    """Marginal rates, which add up. Tiers are listed outwards from the free range."""

    tiers: list[Tier]
    whole_steps: bool | None  # None where the terms do not say
    free: Free | None = None

    def at(self, reading: Number) -> Rated:
        if self.free and self.free.holds(reading.value):
            return self.free.rated(reading)
        if self.whole_steps is not False or len(self.tiers) != 1:
            return self._by_tiers(reading)
        tier = self.tiers[0]
        if tier.step or tier.end or tier.flat or tier.back_to or not tier.rate:
            return self._by_tiers(reading)
        # The commonest scale, one rate by the point, has a formula that need not be put together.
        start, rate = tier.start, tier.rate
        if tier.rising:
            if reading.value > start.value:
                return (reading.value - start.value) * rate.value, "({0}-{1})*{2}", (reading, start, rate)
        elif reading.value < start.value:
            return (start.value - reading.value) * rate.value, "({1}-{0})*{2}", (reading, start, rate)
        return ZERO, "0", (reading, start)

    def _by_tiers(self, reading: Number) -> Rated:
        total, terms, inputs = ZERO, list[str](), [reading]
        reached = [tier for tier in self.tiers if _past(reading.value, tier.start, tier.rising)]
        if not reached:
            return ZERO, "0", (reading, *(tier.start for tier in self.tiers))
        if (last := reached[-1]).end and _past(reading.value, last.end, last.rising):
            raise OffScaleError(f"is past the end of the tier that stops at {last.end.value}")
        for tier in reached:
            if tier.back_to:
                total, terms, inputs = ZERO, [], [reading]
            if tier.flat:
                total += tier.flat.value
                terms.append(_cite(tier.flat, inputs))
            if tier.rate:
                steps, counted = self._steps(tier, reading.value, inputs)
                total += steps * tier.rate.value
                terms.append(f"{counted}*{_cite(tier.rate, inputs)}")
        return total, "+".join(terms), tuple(inputs)

    def _steps(self, tier: Tier, reading: Decimal, inputs: list[Number]) -> tuple[Decimal, str]:
        near, far, far_text = tier.back_to or tier.start, reading, "{0}"
        if tier.end and _past(reading, tier.end, tier.rising):
            far, far_text = tier.end.value, _cite(tier.end, inputs)
        steps, near_text = abs(far - near.value), _cite(near, inputs)
        text = f"({far_text}-{near_text})" if tier.rising else f"({near_text}-{far_text})"
        if tier.step:
            steps, text = steps / tier.step.value, f"{text}/{_cite(tier.step, inputs)}"
        if self.whole_steps:
            return rounded(steps, 0, ROUND_CEILING), f"ROUNDUP({text},0)"
        if self.whole_steps is None and steps % 1:
            raise OffScaleError('ends on part of a step; say part_step = "whole" or "prorate"')
        return steps, text

    def rates(self) -> Sequence[Number]:
        return [rate for tier in self.tiers for rate in (tier.rate, tier.flat) if rate]

    def with_rate(self, old: Number, new: Number) -> "Tiers":
        return Tiers([tier.with_rate(old, new) for tier in self.tiers], self.whole_steps, self.free)


@dataclass(slots=True)
class Band:
    span: Free  # the readings that it covers
    total: Number


@dataclass(slots=True)
class Bands:
    """Printed totals, which never add up. Past the table, `beyond` adds to the band at its edge."""

    bands: Sequence[Band]  # lowest readings first
    free: Free | None
    beyond: Tiers | None = None

    def at(self, reading: Number) -> Rated:
        if self.free and self.free.holds(reading.value):
            return self.free.rated(reading)
        for band in self.bands:
            if band.span.holds(reading.value):
                return band.total.value, "{1}", (reading, band.total)
        for tier in self.beyond.tiers if self.beyond else ():
            if self.beyond and _past(reading.value, tier.start, tier.rising):
                edge = self.bands[-1 if tier.rising else 0].total
                more, formula, inputs = self.beyond.at(reading)
                return edge.value + more, f"{{{len(inputs)}}}+{formula}", (*inputs, edge)
        raise OffScaleError("is in no band, and is not free")

    def rates(self) -> Sequence[Number]:
        return [*(band.total for band in self.bands), *(self.beyond.rates() if self.beyond else ())]

    def with_rate(self, old: Number, new: Number) -> "Bands":
        bands = [Band(band.span, new if band.total is old else band.total) for band in self.bands]
        return Bands(bands, self.free, self.beyond.with_rate(old, new) if self.beyond else None)


# Each gives the rate `at` a reading, the `rates` that a clerk might have keyed differently, and a copy of
# itself `with_rate` changed.
Scale = Flat | Water | Tiers | Bands


def _past(reading: Decimal, edge: Number, rising: bool) -> bool:
    return reading > edge.value if rising else reading < edge.value


def _cite(node: Number, inputs: list[Number]) -> str:
    inputs.append(node)
    return f"{{{len(inputs) - 1}}}"
