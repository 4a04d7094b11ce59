"""Warns of columns, files and sheets that were not read, since they may only be misnamed."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import PurePath

from tieout.core.problems import InputError, Problems
from tieout.core.sources import Bundle
from tieout.intake.grids import DELIMITED, Grid, is_workbook, read_grids
from tieout.intake.notes import is_notes_text
from tieout.intake.tables import Layout, Table, best_layout


def warn_of_unread_columns(table: Table, others: Iterable[Table] = ()) -> None:
    """One export may serve as several tables, each reading its own columns."""
    twins = [other for other in others if other.header.span == table.header.span]
    if unused := [
        name for name in table.unused_headings if all(name in each.unused_headings for each in twins)
    ]:
        table.problems.warn(f"these columns were not read: {', '.join(unused)}", table.header.span)


def warn_of_unread_tables(bundle: Bundle, tables: Sequence[Layout], problems: Problems) -> None:
    advice = f"tables are named {', '.join(each.name for each in tables)}"
    for name, data in bundle.files.items():
        path = PurePath(name)
        if any(layout.is_called(path.stem) for layout in tables) or is_notes_text(name):
            continue
        if path.suffix.lower() in DELIMITED:
            problems.warn(f"this file was not read; {advice}", name)
        elif is_workbook(name):
            with suppress(InputError):  # whatever looked for a table in it has said that it is damaged
                for grid in read_grids(name, data):
                    if _holds_records(grid) and best_layout(grid, tables) is None:
                        problems.warn(f"sheet {grid.sheet!r} was not read; {advice}", name)


def _holds_records(grid: Grid) -> bool:
    """A cover sheet, or a list of report parameters, has no rows three cells wide."""
    return sum(len([cell for cell in row.cells if cell]) >= 3 for row in grid.rows) >= 2
