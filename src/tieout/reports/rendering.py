"""A checked path, reduced to what is written and counted. This is all that comes back from a worker."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NamedTuple

from tieout.checking.results import Checked, Status
from tieout.core.exact import dollars
from tieout.core.problems import Problem, Severity
from tieout.reports.plain import printable
from tieout.reports.rows import json_lines

if TYPE_CHECKING:
    from rich.console import Console


class Brief(NamedTuple):
    """What a tally, the exit status and standard error need to know of one case."""

    status: Status
    verdict: str | None
    departs: bool
    problems: Sequence[Problem]


class Rendered(NamedTuple):
    source: str
    text: str
    cases: Sequence[Brief]
    summary: Mapping[str, Any] | None


def rendered(checked: Checked, text: str = "") -> Rendered:
    cases = [Brief(each.status, each.verdict, each.departs, tuple(each.problems)) for each in checked.results]
    return Rendered(checked.bundle.source, text, cases, checked.summary.row if checked.summary else None)


def as_json(checked: Checked) -> Rendered:
    return rendered(checked, json_lines(checked))


def from_rows(
    source: str, rows: Sequence[dict[str, Any]], summary: Mapping[str, Any] | None, *, as_table: bool
) -> Rendered:
    """The same from stored JSON rows. They hold no derivations, so a table gives each case one line."""
    lines = [_one_line(row) if as_table else json.dumps(row | {"source": source}) for row in rows]
    return Rendered(source, "".join(f"{line}\n" for line in lines), list(map(_brief, rows)), summary)


def _brief(row: Mapping[str, Any]) -> Brief:
    problems = [Problem(**each | {"severity": Severity(each["severity"])}) for each in row["problems"]]
    return Brief(Status(row["status"]), _label(row), row.get("departs", False), problems)


def _label(row: Mapping[str, Any]) -> str | None:
    return None if row["status"] == Status.ERROR else row.get("verdict") or row.get("outcome") or "no verdict"


def _one_line(row: Mapping[str, Any]) -> str:
    parts = [row["case"], _label(row) or "NOT CHECKED"]
    if row["questions"]:
        parts.append("needs review")
    if at_stake := Decimal(row.get("at_stake", 0)):
        parts.append(f"{dollars(at_stake)} at stake")
    return printable("  ".join([*parts, f"({row['procedure']}, reader: {row['reader']}, stored)"]))


@dataclass(frozen=True, slots=True)
class AsTable:
    """Draws for a screen that may be on another machine."""

    width: int
    colours: str | None  # rich's name for the screen's colour system
    detail: bool
    only_path: bool  # a case that is checked alone is shown in full

    def __call__(self, checked: Checked) -> Rendered:
        from tieout.reports.terminal import checked_view

        out = io.StringIO()
        console = self._console(out)
        for view in checked_view(
            checked, detail=self.detail or (self.only_path and len(checked.results) == 1)
        ):
            console.print(view)
        return rendered(checked, out.getvalue())

    def _console(self, out: io.StringIO) -> "Console":
        from rich.console import Console

        colours: Any = self.colours
        return Console(
            file=out,
            width=self.width,
            color_system=colours,
            force_terminal=colours is not None,
            legacy_windows=False,
            markup=False,
            highlight=False,
            emoji=False,
        )
