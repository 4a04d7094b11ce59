"""Warns of a table in the folder that the check did not read, since it may only be misnamed."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import PurePath

from tieout.core.problems import Problem, warning
from tieout.core.sources import Bundle
from tieout.intake.grids import grids_if_readable, is_workbook
from tieout.intake.notes import NOTES
from tieout.intake.tables import Layout, best_layout

Place = tuple[str, str | None]  # a file, and a sheet in it

_PLAIN_TABLES = (".csv", ".tsv")


def unused_tables(bundle: Bundle, used: Collection[Place], layouts: Sequence[Layout]) -> Iterator[Problem]:
    files = {name for name, _ in used}
    for name, data in bundle.files.items():
        path = PurePath(name)
        is_plain = path.suffix.lower() in _PLAIN_TABLES
        if NOTES.is_called(path.stem) or not (is_workbook(name) or (is_plain and name not in files)):
            continue
        spare = [grid for grid in grids_if_readable(name, data) if (name, grid.sheet) not in used]
        kinds = [(grid, kind) for grid in spare if (kind := best_layout(grid, layouts))]
        if name not in files:
            wanted = [kinds[0][1].name] if kinds else [layout.name for layout in layouts]
            names = " or ".join(f"{each}{path.suffix}" for each in wanted)
            yield warning(f"this file is not read; to have it checked, name it {names}", name)
            continue
        for grid, kind in kinds:
            yield warning(f"sheet {grid.sheet!r} looks like the {kind.name}, but is not read", name)
