"""Notes from text files, message threads, e-mails or a table, oldest first, each with its place."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import PurePath
from typing import TYPE_CHECKING

from tieout.core.problems import Problems
from tieout.core.readings import Note
from tieout.core.sources import Bundle, Span
from tieout.intake.limits import NOTE_CHARACTERS
from tieout.intake.tables import Layout, Row, find_table
from tieout.intake.text import decode
from tieout.intake.values import Style, date_order_shown, parse_date

if TYPE_CHECKING:
    from tieout.intake.messages import Message

NOTES = Layout(
    "notes",
    {
        "note": ("note", "notes", "text", "comment", "comments", "message", "remark", "remarks", "body"),
        "date": ("date", "dated", "note date", "sent", "written"),
        "sender": ("sender", "from", "author", "by", "who"),
        "under": ("ticket", "ticket no", "ticket number", "row"),
    },
    required=("note",),
    other_names=("correspondence", "messages", "texts"),
    prose=("note",),
)

_BULLET = re.compile(r"\s*[-*•–]\s+")
_DATED = re.compile(r"\[([^\]\n]{1,30})\]:?\s*")
# Without brackets, a date must be set off from the note: it could be the subject of its first sentence.
_BARE_DATE = re.compile(r"(\d{4}-\d\d-\d\d)(?::\s+|\s+[-–—|]\s+|\s+(?=[A-Z][a-z]))")


def read_notes(bundle: Bundle, style: Style, problems: Problems, others: Sequence[Layout] = ()) -> list[Note]:
    """The notes beside a `case.toml`. A table's `under` is the id as its row prints it."""
    texts = [name for name in bundle.files if is_notes_text(name)]
    tables = {name: data for name, data in bundle.files.items() if name not in texts}
    sources = [notes_in_text(name, decode(name, bundle.files[name]), style, problems) for name in texts]
    table = find_table(
        Bundle(bundle.name, bundle.source, bundle.main, tables), NOTES, style, problems, others
    )
    if table:
        sources.append([note_in_row(row, "note", row.text("under") or None) for row in table.rows])
    sources.append(_notes_in_emails(bundle, style, problems))
    return _by_date([note for notes in sources for note in _oldest_first(notes)])


def is_notes_text(name: str) -> bool:
    """`notes.txt`, and its like: `messages-2.txt`, `Notes from harvest.md`."""
    path = PurePath(name)
    return path.suffix.lower() in (".txt", ".md") and NOTES.is_called(re.split(r"[\W_\d]", path.stem)[0])


def notes_in_text(name: str, text: str, style: Style, problems: Problems) -> list[Note]:
    from tieout.intake.messages import split_messages  # its patterns are slow to compile

    lines = text.split("\n")
    if (messages := split_messages(lines)) is not None:
        return _message_notes(name, messages, style, problems)
    return notes_in_lines(name, enumerate(lines, 1), problems, style)


def _notes_in_emails(bundle: Bundle, style: Style, problems: Problems) -> list[Note]:
    names = [name for name in bundle.files if name.lower().endswith(".eml")]
    if not names:
        return []
    from tieout.intake.emails import read_email

    mails = sorted(
        ((*read_email(name, bundle.files[name]), name) for name in names), key=lambda mail: mail[0]
    )
    notes: dict[tuple[object, str], Note] = {}
    for _, messages, name in mails:
        for note in _message_notes(name, messages, style, problems):
            notes.setdefault((note.date, note.text), note)  # a reply quotes what is already here
    return list(notes.values())


def _message_notes(name: str, messages: "Sequence[Message]", style: Style, problems: Problems) -> list[Note]:
    order = style.date_order or date_order_shown((each.date or "" for each in messages), style.plausible)
    notes = []
    for message in messages:
        span, day = Span(name, message.line, message.text), None
        try:
            day = parse_date(message.date, order) if message.date else None
        except ValueError as failure:
            problems.error(f"the message's date: {failure}", span)
        notes.append(within_limit(Note(span.place, message.text, span, day, message.sender), problems))
    return notes


def _oldest_first(notes: list[Note]) -> list[Note]:
    """A file that runs newest first is turned round, which puts each day's notes in order too."""
    days = [note.date for note in notes if note.date]
    backwards = len(days) == len(notes) and len(set(days)) > 1 and all(a >= b for a, b in pairwise(days))
    return notes[::-1] if backwards else notes


def _by_date(notes: list[Note]) -> list[Note]:
    """Where some note has no date, only the order of the files can be trusted."""
    return sorted(notes, key=lambda note: str(note.date)) if all(note.date for note in notes) else notes


def note_in_row(row: Row, column: str, under: str | None = None) -> Note:
    day = row.optional_date("date", "date")
    quote = row.word(column, column).value
    note = Note(
        row.span.place, quote, row.span, day.value if day else None, row.text("sender") or None, under
    )
    return within_limit(note, row.table.problems)


def notes_in_lines(
    name: str, lines: Iterable[tuple[int, str]], problems: Problems, style: Style | None = None
) -> list[Note]:
    """Numbered lines as notes: `- ` items, which may wrap, or else one a line. `[date]` may open each."""
    notes = []
    items = _items(lines)
    order = style.date_order if style else None
    if not order and (stamps := [each for _, item in items for each in _DATED.findall(item[0])[:1]]):
        order = date_order_shown(stamps, style.plausible if style else None)
    for number, item in items:
        whole = "\n".join(item)
        bullet = _BULLET.match(whole)
        quote, day = whole[bullet.end() if bullet else 0 :].strip(), None
        span = Span(name, number, whole)
        if dated := _DATED.match(quote) or _BARE_DATE.match(quote):
            if re.search(r"\d[-/. ]|[-/. ]\d", dated[1]):
                try:
                    day = parse_date(dated[1], order)
                except ValueError as failure:
                    problems.error(f"the note's date: {failure}", span)
            if day or dated[1].casefold() == "undated":
                quote = quote[dated.end() :]
        notes.append(within_limit(Note(span.place, quote, span, day), problems))
    return notes


def _items(lines: Iterable[tuple[int, str]]) -> list[tuple[int, list[str]]]:
    """Each item's first line number, and its lines."""
    items = []
    item: list[str] = []
    for number, line in lines:
        if not line.strip():
            item = []
        elif item and not _BULLET.match(line) and (_BULLET.match(item[0]) or line[0].isspace()):
            item.append(line)
        else:
            item = [line]
            items.append((number, item))
    return items


def within_limit(note: Note, problems: Problems) -> Note:
    if len(note.quote) > NOTE_CHARACTERS:
        problems.error(f"this note is longer than the limit of {NOTE_CHARACTERS:,} characters", note.span)
    return note
