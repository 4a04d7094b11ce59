"""Sorts the rows under the headings into loads, other sums, and rows that hold no money."""

import re
from collections.abc import Sequence

from tieout.core.exact import MONEY, rounded
from tieout.core.sources import Span
from tieout.intake.tables import Row, Table
from tieout.procedures.grain.labels import is_charge
from tieout.procedures.grain.records import LineKind, StatementLine
from tieout.procedures.grain.terms import RATE
from tieout.procedures.grain.trade.identity import OnFile
from tieout.procedures.grain.trade.rows import WORD, figure_in, has_digit, is_total, line_id, words_of
from tieout.procedures.grain.trade.statement.entries import (
    TOTALS,
    Entry,
    Role,
    having,
    total_of,
    warn_uncounted,
)
from tieout.procedures.grain.trade.statement.wording import role_suggested

_TICKET_NUMBER = re.compile(r"(?:\S{0,3} )?\S*\d\S*")
_GRADE = re.compile(r"[A-Za-z][A-Za-z/. ]{1,20}[ :=]+\d{1,3}(?:[.,]\d+)? ?%?")  # MO 16.7
_DITTO = ("", '"', "''", "〃", "ditto")
_MONEY_COLUMNS = ("amount", "value", "deductions")  # a line at the foot may use any of them


def classify(table: Table, unit: str, on_file: OnFile) -> list[Entry]:
    entries: list[Entry] = []
    moneyless: list[Span] = []
    for row in table.rows:
        previous = entries[-1] if entries else None
        if _is_grades(row):
            moneyless.append(row.span)
        elif _is_load(row, on_file, previous) and not _repeats_the_rest(row, on_file, entries):
            entries.append(Entry(Role.LOAD, _load(row, unit, on_file, previous), row))
        elif _holds_money(row):
            entries.append(_other(row))
        else:
            moneyless += [] if is_total(row) else [row.span]
            if previous:
                previous.ends_block = True
    warn_uncounted(moneyless, "no amount is given", table.problems)
    return entries


def _label(row: Row) -> str:
    ticket = row.text("ticket")
    return row.text("description") or words_of(row) or (ticket if WORD.search(ticket) else "")


def _is_priced(row: Row) -> bool:
    return figure_in(row, "quantity") is not None or figure_in(row, "price") is not None


def _is_grades(row: Row) -> bool:
    """The second row of a ticket: `MO 16.7, TW 54.0`."""
    cells = [cell for cell in row.cells if cell and cell != row.text("ticket")]
    return len(cells) > 1 and all(map(_GRADE.fullmatch, cells))


def _is_load(row: Row, on_file: OnFile, previous: Entry | None) -> bool:
    ticket, label = row.text("ticket"), _label(row)
    if is_total(row):
        return False
    if ticket.casefold() in _DITTO:
        return figure_in(row, "price") is not None and _names_nothing_else(label)
    if not (on_file.has(ticket) or _TICKET_NUMBER.fullmatch(ticket)):
        return False
    if _is_priced(row):
        return True
    if row.text("description"):
        return False
    if on_file.has(ticket):
        return True
    # A bare number after a total is more likely a cheque's than a ticket's.
    after_total = previous is not None and previous.role in (*TOTALS, Role.PAYMENT)
    return _names_nothing_else(label) and (on_file.resembles(on_file.whole(ticket)) or not after_total)


def _repeats_the_rest(row: Row, on_file: OnFile, above: Sequence[Entry]) -> bool:
    """A strange number with no grain beside it, for the sum of the lines above, is a cheque's."""
    if _is_priced(row) or on_file.resembles(on_file.whole(row.text("ticket"))):
        return False
    lines = having(above, Role.LOAD, Role.CHARGE)
    return len(lines) > 1 and figure_in(row, "amount") == rounded(total_of(lines))


def _names_nothing_else(label: str) -> bool:
    return not label or (role_suggested(label) is Role.CHARGE and not is_charge(label))


def _holds_money(row: Row) -> bool:
    """Or should: a charge with a rate and no amount is an error, not a zero."""
    cells = [cell for column in _MONEY_COLUMNS if (cell := row.text(column))]
    if not cells:
        return _is_priced(row) and is_charge(_label(row)) and not is_total(row)
    other_headings = sum(map(bool, row.cells)) > 2 and not any(map(has_digit, row.cells))
    return not other_headings


def _load(row: Row, unit: str, on_file: OnFile, previous: Entry | None) -> StatementLine:
    name = line_id(row.span)
    return StatementLine(
        name,
        row.span,
        LineKind.LOAD,
        _ticket_above(row, previous) or on_file.whole(row.word("ticket", f"{name}.ticket").value),
        row.number("amount" if "amount" in row.table else "value", f"{name}.amount", MONEY),
        row.text("contract") or None,
        row.optional_number("quantity", f"{name}.quantity", unit),
        row.optional_number("price", f"{name}.price", RATE),
        row.optional_number("value", f"{name}.value", MONEY),
        row.optional_number("deductions", f"{name}.deductions", MONEY),
    )


def _ticket_above(row: Row, previous: Entry | None) -> str | None:
    """The second part of a split load may leave its number blank. It differs in contract or price."""
    if row.text("ticket").casefold() not in _DITTO or not (previous and previous.row):
        return None
    above = previous.row
    if previous.role is not Role.LOAD or all(row.text(at) == above.text(at) for at in ("contract", "price")):
        return None
    message = f"this line has no ticket number, and is taken as the rest of ticket {previous.line.label}"
    row.table.problems.warn(message, row.span)
    return previous.line.label


def _other(row: Row) -> Entry:
    name, label = line_id(row.span), _label(row)
    columns = [column for column in _MONEY_COLUMNS if column in row.table]
    column = next((each for each in columns if row.text(each)), columns[0])
    role = role_suggested(label)
    if role is Role.TOTAL and not label and row.text("ticket"):
        role, label = Role.CHARGE, row.text("ticket")
    elif role in (Role.SUBTOTAL, Role.TOTAL) and column != columns[0]:
        role = Role.PART  # the total of another column
    amount = row.number(column, f"{name}.amount", MONEY)
    return Entry(role, StatementLine(name, row.span, LineKind.OTHER, label, amount), row)
