"""One student's case from TOML, alone or with its aid, charges and notes in tables beside it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta

from tieout.core.problems import InputError, error
from tieout.core.readings import Note
from tieout.core.sources import Bundle, Span
from tieout.intake.notes import NOTES, read_notes, within_limit
from tieout.intake.settings import Settings
from tieout.intake.tables import Layout, find_table
from tieout.intake.values import Style
from tieout.procedures.aid.figures import INSTITUTION, STUDENT
from tieout.procedures.aid.loading import layouts
from tieout.procedures.aid.loading.dated_entries import (
    check_module,
    read_facts,
    read_leaves,
    read_module,
    read_period,
    read_span,
    read_withdrawal,
)
from tieout.procedures.aid.loading.fields import Fields, RowFields, TableFields
from tieout.procedures.aid.loading.money_entries import (
    Funds,
    read_aid,
    read_charges,
    read_posted,
    read_returns,
    refuse_repeated_ids,
)
from tieout.procedures.aid.loading.unread import warn_of_unread_columns, warn_of_unread_tables
from tieout.procedures.aid.records import RECORDS, AidCase, Day, Module, Period, Posted, Return, oldest_first
from tieout.procedures.aid.scheme import Scheme

_TABLES = (layouts.AID, layouts.CHARGE, layouts.LEAVE, layouts.MODULE, layouts.RETURN, NOTES)
_BILLED_AHEAD, _SETTLED_WITHIN = timedelta(120), timedelta(240)
_ABOUT = ("student", "institution", "program", "term")


@dataclass(frozen=True, slots=True)
class _Records:
    """Finds a kind of record, in the TOML file or in a table beside it."""

    bundle: Bundle
    settings: Settings
    style: Style
    headers: list[Span] = field(default_factory=list)  # of the tables found so far

    def rows(self, layout: Layout, *inline: Settings) -> list[Fields] | None:
        """None when they are nowhere on file, which is not the same as a list of none."""
        problems = self.settings.problems
        keys = [key for key in (layout.name, *layout.other_names) if " " not in key and key in self.settings]
        tables = [*inline, *(table for key in keys for table in self.settings.sections(key))]
        written: list[Fields] = [TableFields(each, layout) for each in tables]
        if (table := find_table(self.bundle, layout, self.style, problems, _TABLES)) is None:
            return written if keys or tables else None
        if tables:
            tables[0].error(None, f"{layout.name} is given both here and in {table.grid.source}; keep one")
        warn_of_unread_columns(table)
        self.headers.append(table.header.span)
        return [RowFields(row, layout.name) for row in table.rows]


def read_case(bundle: Bundle, settings: Settings, scheme: Scheme) -> AidCase:
    problems, funds = settings.problems, Funds(scheme)
    if missing := [f"[{name}]" for name in ("period", "withdrawal") if not settings.section(name)]:
        advice = "`tieout new aid` shows one; a roster has [[terms]] instead"
        raise InputError(error(f"the case has no {' or '.join(missing)}; {advice}", bundle.main))
    calendar = TableFields(settings.section("period"), layouts.PERIOD)
    leaving = TableFields(settings.section("withdrawal"), layouts.WITHDRAWAL)
    period = read_period(calendar)
    records = _Records(bundle, settings, table_style(settings, [period]))
    aid, charges, returns = map(records.rows, (layouts.AID, layouts.CHARGE, layouts.RETURN))
    if not aid:
        settings.error(None, "no aid is listed; give [[aid]] here, or a table named aid beside case.toml")
    leaves = records.rows(layouts.LEAVE, *calendar.settings.sections(calendar.key("leave")))
    modules = records.rows(layouts.MODULE, *calendar.settings.sections(calendar.key("modules")))
    posted, returned = _posted(settings, funds)
    withdrawal = read_withdrawal(leaving, period, settings.flag("attendance_required"))
    case = AidCase(
        bundle.name,
        scheme,
        period,
        withdrawal,
        read_aid(aid or (), funds),
        read_charges(charges, scheme) if charges else None if "charges" not in settings else [],
        read_leaves(leaves or ()),
        _modules(modules or (), period, withdrawal.printed),
        read_facts(((name, leaving.span("facts")) for name in leaving.words("facts")), scheme, problems),
        read_drawn(settings),
        posted,
        returned if returns is None else read_returns(returns, funds),
        _done(settings.section("done"), scheme),
        settings.optional_date("as_of"),
        read_rounding(settings, scheme),
        {key: text.value for key in _ABOUT if (text := settings.optional_text(key))},
        oldest_first([*_inline_notes(settings), *read_notes(bundle, records.style, problems, _TABLES)]),
    )
    refuse_repeated_ids((*case.aid, *(case.charges or ()), *case.leaves), problems)
    warn_of_unread_tables(bundle, [*records.headers, *(note.span for note in case.notes)], _TABLES, problems)
    settings.refuse_unknown_keys()
    problems.raise_errors()
    return replace(case, warnings=tuple(problems))


def table_style(settings: Settings, periods: Iterable[Period]) -> Style:
    """The calendar can rule out one order of day and month, where the tables alone cannot."""
    days = [day.value for period in periods for day in (period.start, period.end) if day]
    if not days:
        return settings.style()
    first, last = min(days) - _BILLED_AHEAD, max(days) + _SETTLED_WITHIN
    return replace(settings.style(), plausible=lambda day: first <= day <= last)


def _modules(rows: Sequence[Fields], period: Period, left: Day | None) -> list[Module]:
    modules = []
    for fields in rows:
        if days := read_span(fields, "the module"):
            modules.append(module := check_module(read_module(fields, days), period, fields.problems))
            if left and module.had_begun(left) and not ("attended" in fields or module.attended):
                fields.error(None, f"{module.name} had begun by {left.text}; say whether it was attended")
    return modules


def _posted(settings: Settings, funds: Funds) -> tuple[Posted, list[Return] | None]:
    fields = TableFields(settings.section("posted"), layouts.posted_layout(funds.scheme))
    posted = read_posted(fields, funds.scheme)
    figures = dict(posted.figures)
    for table in fields.settings.sections(fields.key("fund_split")):
        row = TableFields(table, layouts.SPLIT)
        row.require("fund")
        fund = funds.find(row.text("fund"), row.span("fund"), row.problems) if "fund" in row else None
        for part in (INSTITUTION, STUDENT):
            if (
                (amount := row.money(part))
                and fund
                and figures.setdefault(fund.figure(part), amount) is not amount
            ):
                row.error(part, f"the return to {fund.title} is posted twice; keep one")
    day = fields.day(layouts.RETURNED_ON)
    return Posted(figures, posted.split or "fund_split" in fields), [Return(day)] if day else None


def _done(table: Settings, scheme: Scheme) -> Mapping[str, Day]:
    actions = {limit.action for version in scheme.versions for limit in version.limits}
    return {action: day for action in actions if (day := table.optional_date(action))}


def _inline_notes(settings: Settings) -> list[Note]:
    notes = []
    for table in settings.sections("notes"):
        fields = TableFields(table, NOTES)
        fields.require("note")
        span, day = fields.span("note"), fields.day("date")
        note = Note(
            span.place, fields.text("note"), span, day.value if day else None, fields.text("sender") or None
        )
        notes.append(within_limit(note, settings.problems))
    return notes


def read_drawn(settings: Settings) -> Mapping[str, Day]:
    """The day that each record was drawn: one day for all, or a table of them."""
    if "drawn" in settings and not settings.is_section("drawn"):
        return dict.fromkeys(RECORDS, settings.date("drawn"))
    table = settings.section("drawn")
    return {record: day for record in RECORDS if (day := table.optional_date(record))}


def read_rounding(settings: Settings, scheme: Scheme) -> bool:
    dollars = settings.choice("rounding", ("cents", "dollars"), "cents") == "dollars"
    if dollars and not any(version.may_round for version in scheme.versions):
        settings.error("rounding", f"{scheme.title} does not allow rounding to dollars")
    return dollars
