"""The whole file, read into a case: its tickets, statement and notes."""

import re
from collections.abc import Sequence

from tieout.core.exact import MONEY, PERCENT
from tieout.core.graph import Number
from tieout.core.problems import Problems
from tieout.core.readings import Note
from tieout.core.sources import Bundle, Span
from tieout.intake.notes import notes_in_lines, within_limit
from tieout.intake.values import date_order_shown
from tieout.procedures.grain.gsr.sections import (
    CONTRACT,
    CORRESPONDENCE,
    SCHEDULES,
    STATEMENT,
    TICKETS,
    Fields,
    is_furniture,
    require_sections,
    split_sections,
)
from tieout.procedures.grain.gsr.terms import read_terms
from tieout.procedures.grain.records import (
    DAMAGE,
    LOAD,
    MOISTURE,
    TEST_WEIGHT,
    GrainCase,
    LineKind,
    Statement,
    StatementLine,
    Ticket,
)
from tieout.procedures.grain.terms import RATE
from tieout.procedures.grain.ticket_checks import check_ticket, without_repeats

_MARK = re.compile(
    r"^\W*(?:GRAIN\s+SETTLEMENT\s+FILE|1[.)]\s+THE\s+CONTRACT)\b", re.IGNORECASE | re.MULTILINE
)
_TITLE = re.compile(r"GRAIN\s+SETTLEMENT\s+FILE:?\s+(\S+)", re.IGNORECASE)
_SLASHED_DATE = re.compile(r"\b\d\d?[/.]\d\d?[/.]\d{2,4}\b")
_LINE_ID = re.compile(r"ST-\w+", re.IGNORECASE)
_NOTE_LABEL = re.compile(r"\s*note\s*:\s*", re.IGNORECASE)
_WORD = re.compile(r"\W*[^\W\d]{2}\D*")
_FIGURE = re.compile(r"[-−–(+$]*\d[\d,.]*[-)]?")


def is_gsr(text: str) -> bool:
    return bool(_MARK.search(text))


def read_gsr(bundle: Bundle, text: str) -> GrainCase:
    name, problems = bundle.main, Problems()
    sections = split_sections(name, text, problems)
    case_id = _title(sections[0]) or bundle.name
    require_sections(name, text, sections, problems)
    if any(number not in sections for number in (CONTRACT, SCHEDULES, TICKETS, STATEMENT)):
        problems.raise_errors(case_id)
    fields = Fields(problems)
    order = _date_order(sections[CONTRACT] + sections[TICKETS]) if "/" in text else None
    start = sections[CONTRACT][0] if sections[CONTRACT] else Span(name, 1, "")
    terms = read_terms(sections[CONTRACT], sections[SCHEDULES], fields, order, start)
    tickets, notes = _tickets(sections[TICKETS], fields, order)
    if not tickets and not problems.has_errors:
        problems.error("section 3 has no scale ticket", name)
    statement = _statement(sections[STATEMENT], fields, name)
    letters = [(span.line, span.text) for span in sections.get(CORRESPONDENCE, ())]
    if len(letters) != 1 or letters[0][1].strip(" .()-").casefold() != "none":
        notes += notes_in_lines(name, letters, problems)
    problems.raise_errors(case_id)
    assert terms is not None
    return GrainCase(case_id, terms, tickets, statement, notes, problems)


def _title(lines: list[Span]) -> str | None:
    for span in lines:
        if found := _TITLE.search(span.text):
            return found[1]
    return None


def _date_order(lines: list[Span]) -> str | None:
    return date_order_shown([day for span in lines for day in _SLASHED_DATE.findall(span.text)])


def _tickets(lines: list[Span], fields: Fields, order: str | None) -> tuple[list[Ticket], list[Note]]:
    tickets, notes = [], []
    remarks: list[list[Span]] = []
    under: list[str] = []
    line_id = None
    for span in lines:
        words = span.text.split()
        if _is_row(words):
            line_id = words[0].upper()
            if ticket := _ticket(words, span, fields, order):
                tickets.append(ticket)
        elif is_furniture(words) and (line_id is None or "TICKET" in words[1:2]):
            continue
        elif line_id is None:
            fields.problems.error("expected a ticket's row, starting with a line id such as ST-0101", span)
        elif under[-1:] == [line_id] and not _NOTE_LABEL.match(span.text):
            remarks[-1].append(span)
        else:
            remarks.append([span])
            under.append(line_id)
    for spans, line_id in zip(remarks, under, strict=True):
        whole = Span(spans[0].source, spans[0].line, "\n".join(span.text for span in spans))
        label = _NOTE_LABEL.match(whole.text)
        note = Note(whole.place, whole.text[label.end() if label else 0 :].strip(), whole, under=line_id)
        notes.append(within_limit(note, fields.problems))
    _refuse_repeated_ids(tickets, fields.problems)
    return without_repeats(tickets, fields.problems), notes


def _is_row(words: list[str]) -> bool:
    """A damaged row must not pass for a note: anything that is mostly figures counts as a row."""
    if not _is_line_id(words[0]):
        return len(words) > 5 and _figures(words) >= len(words) - 1
    return all(word[-1].isdigit() for word in words[1:3]) or _figures(words) * 2 > len(words)


def _is_line_id(word: str) -> bool:
    return (word.startswith("ST-") and word[3:].isalnum()) or _LINE_ID.fullmatch(word) is not None


def _figures(words: list[str]) -> int:
    return sum(word[-1].isdigit() or word[0].isdigit() for word in words)


def _ticket(words: list[str], span: Span, fields: Fields, order: str | None) -> Ticket | None:
    if len(words) < 9 or (len(words) > 9 and not any(word[:3].isalpha() for word in words[2:5])):
        columns = "line, ticket, date, gross, tare, net, moisture, test weight and damage"
        fields.problems.error(f"a ticket's row has 9 values ({columns}), and this has {len(words)}", span)
        return None
    line_id, number, day = words[0], words[1], " ".join(words[2:-6])
    gross, tare, net, moisture, test_weight, damage = words[-6:]
    grades = {
        MOISTURE: fields.number(f"{number}.{MOISTURE}", moisture, PERCENT, span),
        TEST_WEIGHT: fields.number(f"{number}.{TEST_WEIGHT}", test_weight, "lb", span),
        DAMAGE: fields.number(f"{number}.{DAMAGE}", damage, PERCENT, span),
    }
    known = len(fields.problems)
    loaded = empty = None
    if not _foots(gross, tare, net):  # these two serve only to check the net
        loaded = fields.number(f"{number}.gross_weight", gross, "lb", span)
        empty = fields.number(f"{number}.tare_weight", tare, "lb", span)
    weight = fields.number(f"{number}.net_weight", net, "lb", span)
    date = fields.date(f"{number}.date", day, span, order)
    ticket = Ticket(line_id.upper(), number, span, date, grades, weight, prints_line_id=True)
    if len(fields.problems) == known:
        check_ticket(ticket, loaded, empty, fields.problems)
    return ticket


def _foots(gross: str, tare: str, net: str) -> bool:
    """Whether these are whole numbers of a load's size, and gross less tare is net."""
    digits = gross + tare + net
    return digits.isdecimal() and len(digits) < 20 and int(gross) - int(tare) == int(net)


def _statement(lines: list[Span], fields: Fields, name: str) -> Statement:
    loads, others = [], []
    net: Number | None = None
    for span in lines:
        words = span.text.split()
        if is_furniture(words):
            continue
        line_id, last = words[0].upper(), words[-1]
        shaped_as_a_load = len(words) == 7 and words[2][0].isdigit() and not _is_word(words[1])
        if shaped_as_a_load or not (label := " ".join([word for word in words[1:] if _is_word(word)])):
            if load := _load_line(line_id, words, span, fields):
                loads.append(load)
        elif len(words) < 3 or not _FIGURE.fullmatch(last):
            fields.problems.error(f"the {label} line does not end with an amount", span)
        elif label.upper().startswith("NET"):
            if net:
                fields.problems.error("the statement has a second net line", span)
            net = fields.number(f"{line_id}.net", last, MONEY, span, signed=True)
        else:
            amount = fields.number(f"{line_id}.amount", last, MONEY, span, signed=True)
            others.append(StatementLine(line_id, span, LineKind.OTHER, label, amount))
    if net is None and not any("NET" in span.text.upper() for span in lines):
        fields.problems.error("the statement has no NET SETTLEMENT line", lines[-1] if lines else name)
    _refuse_repeated_ids([*loads, *others], fields.problems)
    return Statement(loads, others, net)


def _is_word(text: str) -> bool:
    return not text[-1].isdecimal() and _WORD.fullmatch(text) is not None


def _load_line(line_id: str, words: list[str], span: Span, fields: Fields) -> StatementLine | None:
    if len(words) != 7:
        columns = "line, ticket, bushels, price, gross, discount and amount"
        fields.problems.error(f"a statement line has 7 values ({columns}), and this has {len(words)}", span)
        return None
    quantity = fields.number(f"{line_id}.bushels", words[2], "bu", span)
    price = fields.number(f"{line_id}.price", words[3], RATE, span)
    value = fields.number(f"{line_id}.gross", words[4], MONEY, span, signed=True)
    discount = fields.number(f"{line_id}.discount", words[5], MONEY, span, signed=True)
    discount.value = abs(discount.value)
    amount = fields.number(f"{line_id}.amount", words[6], MONEY, span, signed=True)
    return StatementLine(line_id, span, LOAD, words[1], amount, None, quantity, price, value, discount)


def _refuse_repeated_ids(lines: Sequence[Ticket | StatementLine], problems: Problems) -> None:
    first: dict[str, Span] = {}
    for each in lines:
        if first.setdefault(each.line_id, each.span) is not each.span:
            problems.error(f"{each.line_id} is also the id of line {first[each.line_id].line}", each.span)
