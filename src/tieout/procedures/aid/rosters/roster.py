"""An award year's exports, as one case for each student and term."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from tieout.core.exact import ZERO
from tieout.core.problems import InputError, Problem, Problems, Severity, error
from tieout.core.procedure import Loaded, Summary
from tieout.core.sources import Bundle
from tieout.intake.settings import Settings
from tieout.intake.tables import Table, find_table
from tieout.procedures.aid.loading.case_toml import table_style
from tieout.procedures.aid.loading.doubts import with_doubts
from tieout.procedures.aid.loading.fields import RowFields
from tieout.procedures.aid.loading.money_entries import code_key, read_aid
from tieout.procedures.aid.loading.unread import warn_of_unread_columns, warn_of_unread_tables
from tieout.procedures.aid.records import AidCase
from tieout.procedures.aid.rosters.roster_case import Student, read_student
from tieout.procedures.aid.rosters.roster_map import (
    AID,
    COURSES,
    LEAVE,
    POSTED,
    RETURNS,
    WITHDRAWALS,
    RosterMap,
    read_map,
)
from tieout.procedures.aid.rosters.summary import Population, summarise
from tieout.procedures.aid.scheme import Scheme

_NO_FIGURES = {"student", "term", "sequence"}


def read_roster(bundle: Bundle, settings: Settings, scheme: Scheme) -> Loaded:
    problems = settings.problems
    roster = read_map(settings, scheme)
    settings.refuse_unknown_keys()
    problems.raise_errors()
    tables = _tables(bundle, settings, roster)
    for table in tables.values():
        warn_of_unread_columns(table, tables.values())
    if POSTED in tables and tables[POSTED].columns.keys() <= _NO_FIGURES:
        message = "no column here is a box or a figure; name yours under [columns.posted] in case.toml"
        problems.error(message, tables[POSTED].header.span)
    headers = [table.header.span for table in tables.values()]
    warn_of_unread_tables(bundle, headers, list(roster.layouts.values()), problems)
    # A row that cannot even be split into cells could be anyone's, so no student's figures are safe.
    problems.raise_errors()
    reader = _Reader(roster, tables, problems)
    return Loaded(reader.cases(), reader.summary)


def _tables(bundle: Bundle, settings: Settings, roster: RosterMap) -> dict[str, Table]:
    problems, tables = settings.problems, {}
    style = table_style(settings, (term.period for term in roster.terms.values()))
    needed = (WITHDRAWALS, AID, *[RETURNS] * roster.net_of_returns)
    for name, layout in roster.layouts.items():
        try:
            table = find_table(bundle, layout, style, problems, list(roster.layouts.values()))
        except InputError as failure:
            problems.extend(failure.problems)
            continue
        if table and not table.rows and name in (WITHDRAWALS, AID):
            problems.error(f"the {name} table has no rows; the export may be cut short", table.header.span)
        elif table:
            tables[name] = table
        elif name in settings.section("files"):
            settings.section("files").error(
                name, f"there is no file or sheet named {layout.other_names[-1]!r}"
            )
        elif name in needed:
            problems.error(f"this roster needs a table named {name}, as a file or a sheet", bundle.main)
    return tables


class _Reader:
    """Every table reports to one list of problems, which is emptied after each student."""

    def __init__(self, roster: RosterMap, tables: Mapping[str, Table], problems: Problems) -> None:
        self._roster, self._tables, self._problems = roster, tables, problems
        self._warnings = self._taken()
        self._students: dict[tuple[str, str], Student] = {}
        self._unkeyed: list[Student] = []
        self._no_pass: list[tuple[Student, Decimal]] = []
        for name, table in tables.items():
            for row in table.rows:
                self._file(name, RowFields(row, name))

    def cases(self) -> Iterator[AidCase | InputError]:
        for student in self._students.values():
            case = None
            if student.of(WITHDRAWALS):
                case = read_student(student, self._roster, self._tables.keys(), self._problems)
            else:
                self._check_stayer(student)
            found = self._taken()
            if any(each.severity is Severity.ERROR for each in found):
                yield InputError(found, student.id)
            elif case:
                yield with_doubts(replace(case, warnings=found))
        for student in self._unkeyed:
            [[row]] = student.rows.values()
            yield InputError(
                error("this row has no student or no term, so it is in no case", row.span()), student.id
            )

    def summary(self, results: Sequence[tuple[str, Any, bool]]) -> Summary:
        students = [*self._students.values(), *self._unkeyed]
        return summarise(Population(self._tables, students, self._no_pass, self._warnings), results)

    def _file(self, table: str, row: RowFields) -> None:
        student, term = row.row.text("student"), row.row.text("term")
        if not student or not term:
            self._unkeyed.append(Student(table, f"line-{row.span().line}", {table: [row]}))
            return
        key = (code_key(student), code_key(term))
        if key not in self._students:
            self._students[key] = Student(student, term, {})
        self._students[key].rows.setdefault(table, []).append(row)

    def _taken(self) -> tuple[Problem, ...]:
        found = tuple(dict.fromkeys(self._problems))
        self._problems.clear()
        return found

    def _check_stayer(self, student: Student) -> None:
        """A student with no withdrawal: are their rows orphans, and did they pass anything?"""
        enrolled = self._roster.all_students or COURSES in student.rows
        for table, rows in student.rows.items():
            if table in (POSTED, RETURNS) or not (enrolled or table == LEAVE):
                message = f"student {student.student} has {table} in term {student.term}, but no withdrawal"
                advice = "; if this table covers everyone, set all_students = true" * (
                    table not in (POSTED, RETURNS)
                )
                rows[0].error(None, message + advice)
        awards = read_aid(student.of(AID), self._roster.funds)
        aid = sum((row.amount for row in awards if row.fund and not row.void), ZERO)
        marks = [
            row.flag("passed") or row.choice("grade", self._roster.grades) for row in student.of(COURSES)
        ]
        if aid > 0 and any(marks) and not any(mark and mark.value for mark in marks):
            self._no_pass.append((student, aid))
