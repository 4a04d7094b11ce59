"""Results as JSON Lines and as CSV: one row a case."""

import csv
import json
from collections.abc import Iterable, Mapping
from typing import IO, Any

import msgspec

from tieout.checking.results import Checked
from tieout.reports.plain import spreadsheet_text

_FIRST_COLUMNS = ("case", "procedure", "status", "verdict", "departs", "at_stake")
_LAST_COLUMNS = ("why", "findings", "readings", "questions", "problems", "confidence", "reader", "source")
_NOT_IN_CSV = ("schema", "dismissals")
# Of each item in a list, the keys that are worth a place in one cell. Other lists show every value.
_KEYS_SHOWN = {
    "cites": ("line_id",),
    "findings": ("cause", "ticket", "amount"),
    "readings": ("label",),
    "questions": ("quote",),
}


def json_lines(checked: Checked) -> str:
    return "".join([json_text(result.to_json()) + "\n" for result in checked.results])


def json_text(row: Mapping[str, Any]) -> str:
    """What `json.dumps` gives. msgspec is quicker, but cannot escape text that is not ASCII."""
    try:
        text = msgspec.json.format(msgspec.json.encode(row), indent=0).decode()
    except (TypeError, UnicodeError):  # a subclass of text or of a number; a broken file name
        return json.dumps(row)
    return text if text.isascii() and "\x7f" not in text else json.dumps(row)


def write_csv(lines: Iterable[str], out: IO[str]) -> None:
    """Turn JSON lines into CSV. They wait on disk, since the columns depend on the procedures met."""
    import tempfile

    columns = dict.fromkeys(_FIRST_COLUMNS)
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for chunk in lines:
            for line in chunk.splitlines():
                columns.update(dict.fromkeys(json.loads(line)))
            waiting.write(chunk)
        waiting.seek(0)
        header = [column for column in columns if column not in (*_LAST_COLUMNS, *_NOT_IN_CSV)] + [
            *_LAST_COLUMNS
        ]
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(header)
        for row in map(json.loads, waiting):
            writer.writerow(spreadsheet_text(_cell(column, row.get(column))) for column in header)


def _cell(column: str, value: Any) -> str:
    if isinstance(value, list):
        return "; ".join(_item(column, item) if isinstance(item, Mapping) else str(item) for item in value)
    if isinstance(value, Mapping):
        return "; ".join(f"{key} {each}" for key, each in value.items())
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _item(column: str, item: Mapping[str, Any]) -> str:
    if column == "problems":
        place = ":".join(str(item[key]) for key in ("source", "line") if item[key] is not None)
        return f"{item['severity']}: {item['message']}" + (f" ({place})" if place else "")
    return " ".join(str(item[key]) for key in _KEYS_SHOWN.get(column, item) if item.get(key) is not None)
