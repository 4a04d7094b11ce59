"""The `[[rules]]` of case.toml."""

from collections.abc import Sequence
from datetime import date
from itertools import combinations

from tieout.core.exact import DAYS, PERCENT
from tieout.core.graph import Node, Rule
from tieout.intake.settings import Settings
from tieout.procedures.grain.scales import Flat, Limits
from tieout.procedures.grain.terms import DAYS_STORED, RATE, Clause, Clock, Effect, Period, Stage
from tieout.procedures.grain.trade.headings import READING_UNITS, reading_called
from tieout.procedures.grain.trade.scales import read_scale

_TAKES = {
    Effect.WEIGHT_PERCENT: "A percent of the weight",
    Effect.PER_UNIT: "A rate on each unit",
    Effect.VALUE_PERCENT: "A percent of the value",
    Effect.PER_LOAD: "A rate on each load",
}
# Ids that every line already has. A rule's own figures are named after it.
_TAKEN_NAMES = (
    "amount",
    "value",
    "quantity",
    "date",
    "share",
    "settled",
    "variance",
    "schedule",
    "tolerance",
)


def read_clauses(
    parent: Settings, settlement_date: Node[date] | None, beside: Sequence[Clause] = ()
) -> list[Clause]:
    rules = parent.sections("rules")
    clauses = [_clause(rule, settlement_date) for rule in rules]
    for rule, clause in zip(rules, clauses, strict=True):
        if clause.name in _TAKEN_NAMES:
            rule.error("name", f"a rule cannot be called {clause.name!r}; choose another name")
        if any(other.name == clause.name for other in beside):
            rule.error("name", f"a rule outside the schedules is also called {clause.name!r}")
    for (_, first), (rule, second) in combinations(zip(rules, clauses, strict=True), 2):
        if first.name and first.name == second.name and periods_overlap(first.period, second.period):
            rule.error(
                "name",
                f"two rules are called {second.name!r}; rename one, or give them dates that do not overlap",
            )
    return clauses


def _clause(rule: Settings, settlement_date: Node[date] | None) -> Clause:
    name = rule.text("name").value
    effect = Effect(rule.choice("effect", list(Effect)))
    by_weight = effect is Effect.WEIGHT_PERCENT
    stage = Stage(rule.choice("stage", list(Stage), Stage.WEIGHT if by_weight else Stage.QUALITY))
    if by_weight != (stage is Stage.WEIGHT) and "stage" in rule:
        rule.error("stage", "the weight stage and the weight-percent effect go together")
    readings = tuple(map(reading_called, rule.texts("reading")))
    unit = reading_unit(readings[0]) if readings else PERCENT
    rate_unit = PERCENT if by_weight or effect is Effect.VALUE_PERCENT else RATE
    on_wet = rule.choice("on", ("net", "wet"), "net") == "wet"
    clause = Clause(
        name,
        Rule(name, _wording(effect, stage, readings, on_wet), rule.span().place),
        stage,
        effect,
        read_scale(rule, rate_unit, unit),
        readings,
        flags=tuple("_".join(flag.casefold().split()) for flag in rule.texts("flag")),
        on_wet=on_wet and not by_weight,
        of_remaining=rule.choice("of", ("wet", "remaining"), "wet") == "remaining",
        once=rule.choice("charged", ("line", "settlement"), "line") == "settlement",
        cap=rule.optional_number("cap", rate_unit),
        minimum=rule.optional_number("minimum", rate_unit),
        tax=rule.optional_number("tax_percent", PERCENT),
        share=rule.optional_number("share_percent", PERCENT),
        only_if=_only_if(rule.section("only_if")),
        rejection=_limits(rule, readings[0], "reject_under", "reject_over") if readings else None,
        period=read_period(rule, "from", "until"),
        clock=_clock(rule, settlement_date) if readings == (DAYS_STORED,) else None,
    )
    _refuse_contradictions(rule, clause)
    return clause


def _refuse_contradictions(rule: Settings, clause: Clause) -> None:
    flat, by_weight = isinstance(clause.scale, Flat), clause.stage is Stage.WEIGHT
    if not flat and not clause.readings and any(key in rule for key in ("tiers", "bands", "method")):
        rule.error(None, f'{clause.name} needs a reading, such as reading = "moisture"')
    if flat and clause.readings:
        rule.error("rate", "a lone rate ignores the reading; for a rate per point, write tiers")
    conditional = clause.flags or clause.only_if or clause.period or clause.on_wet or clause.share
    if clause.once and not (flat and clause.effect is Effect.PER_UNIT and not conditional):
        rule.error("charged", "only a plain per-unit rate on net quantity can be charged on the settlement")
    misplaced = {
        "on": clause.on_wet and clause.effect is not Effect.PER_UNIT,
        "of": not by_weight,
        "cap": flat,
        "minimum": flat,
        "tax_percent": by_weight,
        "share_percent": by_weight,
    }
    for key, wrong in misplaced.items():
        if wrong and key in rule:
            rule.error(key, f"{key} has no meaning in a rule of this kind")


def _wording(effect: Effect, stage: Stage, readings: Sequence[str], on_wet: bool) -> str:
    words = "A rate on each wet unit" if on_wet and effect is Effect.PER_UNIT else _TAKES[effect]
    if effect is Effect.VALUE_PERCENT and stage is Stage.ASSESSMENT:
        words += " less quality discounts"
    return words + (f", by {' plus '.join(readings).replace('_', ' ')}." if readings else ".")


def reading_unit(reading: str) -> str:
    return DAYS if reading == DAYS_STORED else READING_UNITS.get(reading, PERCENT)


def _limits(settings: Settings, reading: str, least: str, most: str) -> Limits | None:
    low, high = (settings.optional_number(key, reading_unit(reading)) for key in (least, most))
    return Limits(low, high, reading) if low or high else None


def _only_if(condition: Settings) -> Limits | None:
    if not condition:
        return None
    limits = _limits(condition, reading_called(condition.text("reading").value), "at_least", "at_most")
    if limits is None:
        condition.error(None, "only_if needs at_least, at_most or both")
    return limits


def _clock(rule: Settings, settlement_date: Node[date] | None) -> Clock | None:
    starts = rule.choice("clock", ("ticket", "first", "last", "average"), "ticket")
    not_before, both_ends = rule.optional_date("days_from"), rule.flag("count_both_ends")
    if until := rule.optional_date("days_until") or settlement_date:
        return Clock(starts, not_before, until, both_ends)
    rule.error("reading", "counting days needs days_until here, or a settlement_date")
    return None


def read_period(settings: Settings, start_key: str, end_key: str) -> Period | None:
    start, end = (
        node.value if (node := settings.optional_date(key)) else None for key in (start_key, end_key)
    )
    if start and end and start > end:
        settings.error(end_key, f"{end_key} is before {start_key}")
    return Period(start, end) if start or end else None


def periods_overlap(one: Period | None, other: Period | None) -> bool:
    periods = [period or Period() for period in (one, other)]
    return max(each.start or date.min for each in periods) <= min(each.end or date.max for each in periods)
