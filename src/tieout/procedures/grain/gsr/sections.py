"""Splits the file into its sections, and reads values from their lines."""

import datetime
import re
from dataclasses import dataclass
from functools import lru_cache

from tieout.core.exact import DATE, ZERO
from tieout.core.graph import Node, Number, source
from tieout.core.problems import Problems
from tieout.core.sources import Span
from tieout.intake.values import bare_number, parse_date, parse_number

CONTRACT, SCHEDULES, TICKETS, STATEMENT, CORRESPONDENCE, PANEL = 1, 2, 3, 4, 5, 6

_TITLES = {
    CONTRACT: "CONTRACT",
    SCHEDULES: "DISCOUNT SCHEDULES",
    TICKETS: "SCALE TICKETS",
    STATEMENT: "SETTLEMENT STATEMENT",
    CORRESPONDENCE: "CORRESPONDENCE",
    PANEL: "SETTLEMENT PANEL",
}
_HEADING = re.compile(r"\s{0,3}([1-6])[.)]\s(.*)")


def split_sections(name: str, text: str, problems: Problems) -> dict[int, list[Span]]:
    """The lines of each section that are not blank, without its heading. Section 0 is what precedes them."""
    spans: list[Span] = []
    sections = {0: spans}
    for index, line in enumerate(text.split("\n")):
        if not (printed := line.lstrip()):
            continue
        span = Span(name, index + 1, line)
        if not (printed[0].isdigit() and (section := _section_opened_by(line))):
            spans.append(span)
            continue
        if section in sections and len(sections) > 2:
            problems.error(f"section {section} appears twice; a file holds one settlement", span)
        spans = sections[section] = []
    return sections


@lru_cache(maxsize=64)
def _section_opened_by(line: str) -> int | None:
    heading = _HEADING.match(line)
    if heading and _TITLES[int(heading[1])] in " ".join(heading[2].upper().split()):
        return int(heading[1])
    return None


def require_sections(name: str, text: str, sections: dict[int, list[Span]], problems: Problems) -> None:
    """The panel is not used, but without it the correspondence may have been cut short."""
    for number, title in _TITLES.items():
        if number not in sections:
            last = Span(name, text.rstrip().count("\n") + 1, "")
            cut = "; the file may be cut short" if number > max(sections) else ""
            problems.error(f"section {number}, the {title.lower()}, is missing{cut}", last)


@dataclass(slots=True)
class Fields:
    """Reads values as source nodes. A bad one is recorded and a stand-in returned, so reading goes on."""

    problems: Problems

    def number(self, node_id: str, text: str, unit: str, span: Span, *, signed: bool = False) -> Number:
        if (signed or not text.startswith("-")) and (value := bare_number(text)) is not None:
            return source(node_id, value, unit, span)
        try:
            value = parse_number(text)
            if not signed and value < ZERO:
                raise ValueError(f"it cannot be negative, and is {value}")
        except ValueError as failure:
            self.refuse(node_id, str(failure), span)
            value = ZERO
        return source(node_id, value, unit, span)

    def date(self, node_id: str, text: str, span: Span, order: str | None) -> Node[datetime.date]:
        try:
            value = parse_date(text, order)
        except ValueError as failure:
            self.refuse(node_id, str(failure).partition(", or set ")[0], span)
            value = datetime.date.min
        return source(node_id, value, DATE, span)

    def refuse(self, node_id: str, cause: str, span: Span) -> None:
        self.problems.error(f"{node_id.rpartition('.')[2].replace('_', ' ')}: {cause}", span)


def is_furniture(words: list[str]) -> bool:
    """A row of column headings, or a rule drawn under one."""
    return words[0].upper() == "LINE" or not words[0].strip("-=_")
