"""Results for the terminal. Users' text is only ever wrapped in `Text`, which rich does not parse."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from tieout.checking.doubt import Question
from tieout.checking.results import Checked, Result, Status
from tieout.core.exact import dollars
from tieout.core.exhibits import Exhibit, shown
from tieout.core.graph import Node, walk
from tieout.core.problems import Severity
from tieout.core.procedure import Outcome
from tieout.core.readings import Note
from tieout.reports.derivation import origin, value_text, working
from tieout.reports.plain import printable

_LINES_SHOWN = 12


def text(words: str, style: str = "") -> Text:
    return Text(printable(words), style=style)


def checked_view(checked: Checked, *, detail: bool) -> Iterator[RenderableType]:
    """Each case in turn. Where a summary follows, a case that needs nobody takes one line."""
    for result in checked.results:
        if checked.summary and not detail and result.status is Status.CHECKED and not result.departs:
            yield _heading(result)
        else:
            yield result_view(result, detail=detail, exhibits=detail or not checked.summary)
    if checked.summary:
        tables = [_section(each.title, [exhibit_view(each)]) for each in checked.summary.exhibits]
        yield Group(Text(), text(checked.summary.title, "bold"), *tables, Text())


def result_view(result: Result, *, detail: bool, exhibits: bool = True) -> RenderableType:
    parts: list[RenderableType] = [_heading(result)]
    if outcome := result.outcome:
        parts.append(_indented(text(f"{outcome.meaning} {result.why}".strip())))
        chosen = [each for each in outcome.exhibits() if detail or each.brief] if exhibits else []
        parts += [_section(each.title, [exhibit_view(each)]) for each in chosen]
        parts += _departures(outcome, detail)
    if result.decisions:
        applied = [
            Group(text(f"{each.candidate.label} ({each.credit})"), *map(note_view, each.notes))
            for each in result.decisions
        ]
        parts.append(_section("From the notes", applied))
    if result.questions:
        hint = text("Answer with: tieout review " + result.source, "dim")
        parts.append(_section("Open questions", [*map(question_view, result.questions), hint]))
    if result.problems:
        styles = {Severity.ERROR: "red", Severity.WARNING: "yellow"}
        lines = [text(f"{each.severity}: {each}", styles[each.severity]) for each in result.problems]
        parts.append(Padding(Group(*lines), (1 if outcome else 0, 0, 0, 2), expand=False))
    return Group(*parts, Text())


def _heading(result: Result) -> Text:
    heading = text(f"{result.case}  ", "bold")
    if result.outcome is None:
        return heading.append("NOT CHECKED", "red")
    heading.append(result.outcome.verdict, "red" if result.departs else "green")
    if result.questions:
        heading.append("  needs review", "yellow")
    if result.at_stake:
        heading.append(f"  {dollars(result.at_stake)} at stake")
    return heading.append(f"  ({result.procedure}, reader: {result.reader})", "not bold dim")


def _departures(outcome: Outcome, detail: bool) -> Iterator[RenderableType]:
    most = None if detail else _LINES_SHOWN
    if findings := outcome.findings:
        table = _grid("right", "left", "left")
        for finding in findings[:most]:
            table.add_row(dollars(finding.amount), text(finding.cause, "bold"), text(finding.message))
        yield _section("Why", [table, *_more(findings, most)])
    if cited := outcome.cited:
        table = _grid("left", "left")
        for span in cited[:most]:
            table.add_row(text(span.place, "dim"), text("  ".join(_fields(span.text))))
        yield _section("Lines that depart", [table, *_more(cited, most)])


def _fields(line: str) -> Iterable[str]:
    return filter(None, (field.strip() for field in line.replace("\t", "  ").split("  ")))


def _more(items: Sequence[object], most: int | None) -> list[Text]:
    hidden = len(items) - len(items[:most])
    return [text(f"and {hidden} more; --detail shows them", "dim")] if hidden else []


def note_view(note: Note) -> RenderableType:
    return _indented(text(f"“{note.text}”", "italic").append(f"  {printable(note.span.place)}", "dim"))


def question_view(question: Question) -> RenderableType:
    worth = "amount not known" if question.at_stake is None else f"{dollars(question.at_stake)} at stake"
    options = _grid("right", "left", "left")
    for number, each in enumerate(question.options, 1):
        options.add_row(f"{number}.", text(each.option.label), text(each.effect, "dim"))
    prompt = text(question.about.prompt, "yellow").append(f" ({worth})")
    return Group(prompt, *map(note_view, question.about.notes), _indented(options))


def exhibit_view(exhibit: Exhibit) -> RenderableType:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    table.show_header = any(exhibit.columns)
    for position, heading in enumerate(exhibit.columns):
        filled = [cell for line in exhibit.lines if (cell := shown(line.cells[position]))]
        numeric = position > 0 and sum(map(_is_figure, filled)) * 2 > len(filled)
        justify: Any = "right" if numeric else "left"
        table.add_column(text(heading, "not bold dim"), justify=justify, overflow="fold")
    for line in exhibit.lines:
        cells = [text(shown(cell)) for cell in line.cells]
        if line.marked:  # a mark as well as a colour, for output that has no colour
            cells[0].append(" ◄")
        table.add_row(*cells, style="red" if line.marked else "")
    return Group(table, text(exhibit.caption, "dim")) if exhibit.caption else table


def _is_figure(cell: str) -> bool:
    return not cell.strip("0123456789.,-$%…–— ")


def derivation_view(root: Node[Any], depth: int | None) -> RenderableType:
    """A tree down to source lines, then the wording of each rule that it used."""
    tree = Tree(_node_line(root), guide_style="dim")
    opened: set[Node[Any]] = set()

    def grow(branch: Tree, node: Node[Any], level: int) -> None:
        opened.add(node)
        for each in dict.fromkeys(node.inputs):
            if each in opened and each.inputs:
                branch.add(text(f"{each.id} = {value_text(each)}").append("  as above", "dim"))
            elif level == depth:
                branch.add(_node_line(each))
            else:
                grow(branch.add(_node_line(each)), each, level + 1)

    grow(tree, root, 1)
    rules = _grid("left", "left")
    for rule in sorted({node.rule for node in walk([root]) if node.rule}, key=lambda rule: rule.id):
        rules.add_row(
            text(rule.id, "cyan"), text(rule.wording + (f" ({rule.reference})" if rule.reference else ""))
        )
    caveats = [text(f"Provisional: {caveat}", "yellow") for caveat in root.caveats()]
    return Group(tree, Text(), rules, *caveats)


def _node_line(node: Node[Any]) -> Text:
    line = text(f"{node.id} = ").append(printable(value_text(node)), "bold")
    line.append(f"  {printable(origin(node))}", "cyan" if node.rule else "green")
    if arithmetic := working(node):
        line.append(f"  {printable(arithmetic)}", "dim")
    return line.append("  unverified", "yellow") if node.caveat else line


def tally_view(tally: Counter[str]) -> Text:
    counts = ", ".join(f"{count} {label}" for label, count in tally.most_common())
    return text(f"{tally.total()} cases: {counts}", "bold")


def _grid(*justifications: Any) -> Table:
    table = Table.grid(padding=(0, 2))
    for justify in justifications:
        table.add_column(justify=justify, overflow="fold")
    return table


def _indented(part: RenderableType) -> RenderableType:
    return Padding(part, (0, 0, 0, 2), expand=False)


def _section(title: str, parts: Sequence[RenderableType]) -> RenderableType:
    return Padding(Group(text(title, "bold"), *parts), (1, 0, 0, 2), expand=False)
