"""A case folder whose statement or tickets are PDFs, scans or photos."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import PurePath

from tieout.core.problems import InputError, Problems, error, warning
from tieout.core.readings import Reading
from tieout.core.sources import Bundle
from tieout.intake.grids import DELIMITED, WORKBOOKS
from tieout.intake.pages.reading import read_pages
from tieout.intake.pages.words import is_document
from tieout.intake.tables import Layout, Table, find_table
from tieout.intake.values import Style
from tieout.procedures.grain.documents.document import Corrections, Document, document_names
from tieout.procedures.grain.documents.doubts import CELL, correction, find_doubts
from tieout.procedures.grain.records import GrainCase
from tieout.procedures.grain.trade.case import read_case

_KNOWN_PAPER = re.compile(r"contract|discount", re.IGNORECASE)


class _Papers:
    """A case's documents. Each is laid out and proved once, however many readings of a cell are priced."""

    def __init__(self, bundle: Bundle, text: str) -> None:
        self._bundle, self._text = bundle, text
        self.documents: dict[str, Document] = {}
        self.names: set[str] = set()  # of the files that they were read from

    def read(self, corrections: Corrections) -> GrainCase:
        return read_case(self._bundle, self._text, partial(self._find, corrections))

    def _find(
        self,
        corrections: Corrections,
        bundle: Bundle,
        layout: Layout,
        style: Style,
        problems: Problems,
        others: Sequence[Layout],
    ) -> Table | None:
        names = document_names(bundle, layout)
        self.names.update(names)
        if not names:
            return find_table(bundle, layout, style, problems, others)
        for path in map(PurePath, bundle.files):
            if layout.is_called(path.stem) and path.suffix.lower() in (*DELIMITED, *WORKBOOKS):
                message = f"{names[0]} and {path} both claim to be the {layout.name}; keep one"
                raise InputError(error(message, names[0]))
        if layout.name not in self.documents:
            pages = [page for name in names for page in read_pages(name, bundle.files[name])]
            layouts = [layout, *(other for other in others if "ticket" in other.headings)]
            self.documents[layout.name] = Document(pages, layouts, style.decimal_mark)
        return self.documents[layout.name].table(style, problems, corrections)


def read_paper_case(bundle: Bundle, text: str) -> GrainCase:
    papers = _Papers(bundle, text)
    case = papers.read({})
    if case.statement is None or any(ticket.from_statement for ticket in case.tickets):
        wanted = "tickets" if case.statement else "statement"
        unread = (name for name in bundle.files if is_document(name) and name not in papers.names)
        unused = (name for name in unread if not _KNOWN_PAPER.match(name))
        advice = f"this file is not read; if it holds the {wanted}, name it {wanted}.pdf or {wanted}.jpg"
        case.warnings = [*case.warnings, *(warning(advice, name) for name in unused)]
    case.doubts = find_doubts(case, list(papers.documents.values()))
    case.reread = papers.read
    return case


def corrected(case: GrainCase, readings: Sequence[Reading]) -> GrainCase:
    """The case with each doubtful cell as the readings have it."""
    corrections = dict(correction(each.candidate) for each in readings if each.candidate.effect == CELL)
    return case.reread(corrections) if corrections and case.reread else case
