"""Warns of columns, files and sheets that were not read, since they may only be misnamed."""

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from tieout.core.problems import Problems
from tieout.core.sources import Bundle, Span
from tieout.intake.grids import DELIMITED, Grid, grids_if_readable, is_workbook
from tieout.intake.notes import is_notes_text
from tieout.intake.tables import Layout, Table, best_layout


def warn_of_unread_columns(table: Table, others: Iterable[Table] = ()) -> None:
    """One export may serve as several tables, each reading its own columns."""
    twins = [other for other in others if other.header.span == table.header.span]
    if unused := [
        name for name in table.unused_headings if all(name in each.unused_headings for each in twins)
    ]:
        table.problems.warn(f"these columns were not read: {', '.join(unused)}", table.header.span)


def warn_of_unread_tables(
    bundle: Bundle, read: Iterable[Span], layouts: Sequence[Layout], problems: Problems
) -> None:
    """`read` has a span from each table that was."""
    advice = f"tables are named {', '.join(each.name for each in layouts)}"
    places = {(span.source, span.sheet) for span in read}
    for name, data in bundle.files.items():
        path = PurePath(name)
        is_named = any(layout.is_called(path.stem) for layout in layouts)
        if is_workbook(name):
            for grid in grids_if_readable(name, data):
                if (name, grid.sheet) not in places and (message := _unread(grid, layouts, advice)):
                    problems.warn(message, name)
        elif path.suffix.lower() in DELIMITED and not (is_named or is_notes_text(name)):
            problems.warn(f"this file was not read; {advice}", name)


def _unread(grid: Grid, layouts: Sequence[Layout], advice: str) -> str | None:
    what = f"sheet {grid.sheet!r}" if grid.sheet else "this file"
    if len(grid.rows) > 1 and (kind := best_layout(grid, layouts)):
        return f"{what} looks like the {kind.name}, but was not read; keep all of a table's rows in one place"
    return f"{what} was not read; {advice}" if _holds_records(grid) else None


def _holds_records(grid: Grid) -> bool:
    """A cover sheet, or a list of report parameters, has no rows three cells wide."""
    return sum(len([cell for cell in row.cells if cell]) >= 3 for row in grid.rows) >= 2
