"""Files to grids of text cells, before anything is known about their columns."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import PurePath

from tieout.core.problems import InputError, Problem, Severity, error
from tieout.core.sources import Span
from tieout.intake import limits
from tieout.intake.remarks import is_remark
from tieout.intake.text import decode
from tieout.intake.values import POINT, Stored

DELIMITED = (".csv", ".tsv", ".txt")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'"?sep=([^"\n])"?[,;\t]*', re.IGNORECASE)
_SAMPLE_LINES = 50
_INVISIBLE = str.maketrans("\xa0\u202f\u2007", "   ", "\u200b\u200e\u200f\ufeff")
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(\d+)""")  # how exports keep a spreadsheet off leading zeros
_DECIMALS = re.compile(r"\d[.,](\d+)\)?$")


@dataclass(slots=True)
class GridRow:
    span: Span
    cells: Sequence[str]
    cell_spans: Sequence[Span | None] = ()  # where cells have places of their own, as on a page


@dataclass(frozen=True, slots=True)
class Grid:
    """One delimited file, one sheet of a workbook, or a document's table. Blank rows are left out."""

    source: str
    sheet: str | None
    rows: Sequence[GridRow]
    decimal_mark: str | None = None  # what the format suggests, where the cells do not show it


def is_workbook(name: str) -> bool:
    return PurePath(name).suffix.lower() in WORKBOOKS


def read_grids(name: str, data: bytes) -> list[Grid]:
    """Content decides the format, because portals give a `.xls` name to whatever they export."""
    if data.startswith(_WORKBOOK_SIGNATURES):
        return list(_sheets(name, data))
    if data.startswith(b"%PDF"):
        raise InputError(error("this is a PDF; give it a name that ends in .pdf", name))
    text = decode(name, data)
    if re.match(r"\s*<(?:!doctype|html|table|\?xml)", text, re.IGNORECASE):
        raise InputError(error("this is a web page; open it in a spreadsheet and save it as XLSX", name))
    return [_delimited(name, text)]


def grids_if_readable(name: str, data: bytes) -> list[Grid]:
    """For a look into a file that nothing depends on."""
    try:
        return read_grids(name, data)
    except InputError:
        return []


def _tidy(cell: str) -> str:
    if isinstance(cell, Stored):
        return cell
    cell = (cell if cell.isascii() else cell.translate(_INVISIBLE)).strip()
    kept = cell.startswith(("=", "'")) and _KEPT_AS_TEXT.fullmatch(cell)
    return kept[1] or kept[2] or "" if kept else cell


@lru_cache(maxsize=2)  # each table of a case is looked for in the same workbook
def _sheets(name: str, data: bytes) -> Sequence[Grid]:
    from tieout.intake.workbooks.sheets import read_sheets

    grids = []
    for sheet, rows in read_sheets(name, data).items():
        tidied = ((line, [_tidy(cell) for cell in cells]) for line, cells in rows)
        filled = [
            GridRow(Span(name, line, "\t".join(cells).rstrip("\t"), sheet), cells)
            for line, cells in tidied
            if any(cells)
        ]
        grids.append(Grid(name, sheet, filled, POINT))
    return grids


def _delimited(name: str, text: str) -> Grid:
    limits.require_within(limits.ROWS, text.count("\n"), "rows", name)
    lines = text.split("\n")
    if declared := _DECLARED.fullmatch(lines[0]):
        delimiter, lines[0] = declared[1], ""
    else:
        sample = [line for line in lines[: _SAMPLE_LINES * 4] if line.strip()][:_SAMPLE_LINES]
        delimiter = max(_DELIMITERS, key=lambda mark: _regularity(sample, mark))
    rows = list(_split(name, lines, delimiter))
    if lines[-1].strip() and _is_cut_short(rows):
        raise InputError(
            error(
                "the file stops in the middle of this row, so it seems to be cut short; export it again, "
                "or if it is whole, end it with a line break",
                rows[-1].span,
            )
        )
    return Grid(name, None, rows, POINT if delimiter == "," else None)


def _split(name: str, lines: Sequence[str], delimiter: str) -> Iterator[GridRow]:
    reader = csv.reader(
        (line.rstrip(" ") + "\n" for line in lines),
        delimiter=delimiter,
        skipinitialspace=delimiter != " ",
        strict=True,
    )
    first = 1
    try:
        for raw in reader:
            cells = [_tidy(cell) for cell in raw]
            if any(cells):
                yield GridRow(Span(name, first, "\n".join(lines[first - 1 : reader.line_num])), cells)
            first = reader.line_num + 1
    except csv.Error as failure:
        message = f"this row cannot be read ({failure}); look for a stray quote, or a file cut short"
        raise InputError(Problem(Severity.ERROR, message, name, first)) from None


def _regularity(lines: Sequence[str], delimiter: str) -> tuple[int, int]:
    """How many cells lie in lines of the commonest width. The right delimiter splits them evenly."""
    try:
        widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=delimiter) if len(cells) > 1)
    except csv.Error:
        return 0, 0
    return max(((count * width, width) for width, count in widths.items()), default=(0, 0))


def _is_cut_short(rows: Sequence[GridRow]) -> bool:
    """Whether a last row with no line break lacks cells, or digits, that the rows above it all have."""
    above = [row.cells for row in rows[-12:-1]]
    if not above:
        return False
    last, width = rows[-1].cells, len(above[-1])
    above = [cells for cells in above if len(cells) > 1]
    if is_remark(last, width) or not above or any(len(cells) != width for cells in above):
        return False
    if len(last) != width:
        return len(last) < width
    places = {_places(cells[-1]) for cells in above[1:]}  # the first may be the headings
    return len(above) > 3 and len(places) == 1 and _places(last[-1]) < places.pop()


def _places(cell: str) -> int:
    decimals = _DECIMALS.search(cell)
    return len(decimals[1]) if decimals else 0
