"""One case's workpaper, and the binder that holds one or many."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import localcontext
from functools import cached_property
from typing import Any

from tieout import __version__
from tieout.checking.results import Checked, Result
from tieout.core.exact import EXACT, dollars
from tieout.core.exhibits import Exhibit
from tieout.core.graph import Kind, Node, walk
from tieout.reports.workpaper import tables
from tieout.reports.workpaper.particulars import particulars
from tieout.reports.workpaper.tables import Table, Tone, filled

MAKER = f"tieout {__version__}"
NOT_CHECKED = "NOT CHECKED"

_ID_DOT = re.compile(r"\.(?![a-z]+[:\[])")  # but not the one in `statement.csv:4`


def name_of(node: Node[Any]) -> str:
    """`T-1.net_quantity` as people read it."""
    return _ID_DOT.sub(" · ", node.id).replace("_", " ")


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}" + ("" if number == 1 else "s")


class Paper:
    def __init__(self, result: Result) -> None:
        self.result, self.outcome = result, result.outcome
        with localcontext(EXACT):
            self._exhibits = list(self.outcome.exhibits()) if self.outcome else []
            self.findings = tables.findings_table(result.findings)
        self._particulars = particulars(self.outcome)
        self.title, self.signed = self._particulars.title, self._particulars.signed
        self.citations = self._particulars.citations
        self.figures = self._leading_figures()

    def _leading_figures(self) -> Mapping[str, Node[Any]]:
        """An opening exhibit that only lists figures leads the page, and is not shown again."""
        if self._exhibits and (listed := _listed_figures(self._exhibits[0])):
            del self._exhibits[0]
            return listed
        if self._particulars.figures or self.outcome is None:
            return self._particulars.figures
        return {name_of(self.outcome.headline).capitalize(): self.outcome.headline}

    @cached_property
    def nodes(self) -> Sequence[Node[Any]]:
        """Every value in the case, each after those that it rests on."""
        if self.outcome is None:
            return []
        cells = [cell for exhibit in self._exhibits for line in exhibit.lines for cell in line.cells]
        roots = [*self.outcome.graph.named.values(), *self.figures.values(), *cells]
        return [*walk(root for root in roots if isinstance(root, Node) and root.kind is not Kind.CLAIM)]

    @cached_property
    def provisional(self) -> set[Node[Any]]:
        found: set[Node[Any]] = set()
        for node in self.nodes:
            if node.caveat or not found.isdisjoint(node.inputs):
                found.add(node)
        return found

    @property
    def tone(self) -> Tone:
        if self.result.questions:
            return Tone.OPEN
        return Tone.DEPARTS if self.outcome is None or self.result.departs else Tone.PLAIN

    @property
    def standing(self) -> str:
        """The verdict, which never stands alone while a question is open."""
        verdict = self.result.verdict or NOT_CHECKED
        if self.result.questions:
            return f"NEEDS REVIEW (likeliest: {verdict})"
        return ", ".join(filter(None, (verdict, self._particulars.reservation)))

    @property
    def causes(self) -> str:
        return ", ".join(dict.fromkeys(finding.cause for finding in self.result.findings))

    @property
    def at_stake(self) -> str:
        if any(question.at_stake is None for question in self.result.questions):
            return "not known"
        return dollars(self.result.at_stake) if self.result.at_stake else ""

    @property
    def lead(self) -> str:
        if self.outcome is None:
            return "These records could not be checked, so there are no figures. The reasons are below."
        if self.result.questions:
            return f"These figures follow the likeliest reading. {self.result.why}".strip()
        return f"{self.outcome.meaning} {self.result.why}".strip()

    @property
    def facts(self) -> Mapping[str, str]:
        reader = self.result.reader
        unread = " (notes not read)" if reader == "tables" else ""
        return {**self._particulars.facts, "Reader": reader + unread}

    @property
    def notices(self) -> list[tuple[str, str]]:
        """What must be known before any figure is relied on: a heading, then a sentence or two."""
        found = []
        if questions := self.result.questions:
            open_ones = counted(len(questions), "open question")
            found.append(("Not settled", f"{open_ones} could change the result and the figures here."))
        if caveats := list(dict.fromkeys(node.caveat for node in self.nodes if node.caveat)):
            found.append(("Provisional", f"Figures marked * are provisional: {'; '.join(caveats)}."))
        return found

    @property
    def questions(self) -> list[Table]:
        return [table for question in self.result.questions for table in tables.question_tables(question)]

    @property
    def exhibits(self) -> list[Table]:
        return filled(*map(tables.exhibit_table, self._exhibits))

    @cached_property
    def tables(self) -> list[Table]:
        """In reading order: what is still open, what was found, then the figures and their grounds."""
        return filled(
            *self.questions,
            self.findings,
            *self.exhibits,
            tables.cited_table(self.outcome.cited if self.outcome else ()),
            tables.readings_table(self.result.decisions),
            tables.problems_table(self.result.problems),
        )


def _listed_figures(exhibit: Exhibit) -> dict[str, Node[Any]]:
    if list(exhibit.columns) != ["", ""]:
        return {}
    pairs = [line.cells for line in exhibit.lines]
    listed = {label: node for label, node in pairs if isinstance(label, str) and isinstance(node, Node)}
    return listed if len(listed) == len(pairs) else {}


def rules_of(papers: Sequence[Paper]) -> Table:
    rules = (node.rule for paper in papers for node in paper.nodes if node.rule)
    return tables.rules_table(
        rules, " ".join(dict.fromkeys(filter(None, (each.citations for each in papers))))
    )


class Binder:
    def __init__(self, batch: Sequence[Checked]) -> None:
        self.papers = [Paper(result) for checked in batch for result in checked.results]
        self.summaries = [
            (
                summary.title + (f": {checked.bundle.name}" if len(batch) > 1 else ""),
                _summary_tables(summary.exhibits),
            )
            for checked in batch
            if (summary := checked.summary)
        ]
        self.records = tables.records_table(checked.bundle for checked in batch)
        # A lone case needs no cover and no index.
        self.alone = self.papers[0] if len(self.papers) == 1 and not self.summaries else None
        self.kind = "Audit binder" if self.summaries else "Workpapers"
        self.name = batch[0].bundle.name if len(batch) == 1 else counted(len(self.papers), "case")

    @property
    def title(self) -> str:
        return f"{self.alone.title}: {self.alone.result.case}" if self.alone else f"{self.kind}: {self.name}"

    @property
    def tally(self) -> Mapping[str, str]:
        """Each case is counted once: one with an open question neither agrees nor departs."""
        tones = Counter(paper.tone for paper in self.papers if paper.outcome)
        counts = {
            "Cases": len(self.papers),
            "No departure": tones[Tone.PLAIN],
            "Depart": tones[Tone.DEPARTS],
            "Need review": tones[Tone.OPEN],
            "Not checked": len(self.papers) - tones.total(),
        }
        return {label: f"{count:,}" for label, count in counts.items()}

    @property
    def notices(self) -> list[tuple[str, str]]:
        waiting = counted(count := sum(paper.tone is Tone.OPEN for paper in self.papers), "case")
        return [("Not settled", f"Open questions could change the result of {waiting}.")] if count else []


def _summary_tables(exhibits: Sequence[Exhibit]) -> list[Table]:
    return filled(*map(tables.exhibit_table, exhibits))
