"""`tieout explain`"""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from tieout.checking.batch import check_paths
from tieout.cli.console import (
    USUAL_READER,
    ReaderOption,
    SchemeOption,
    complain,
    fail,
    make_console,
    one_result,
    problem_lines,
)
from tieout.core.graph import Node
from tieout.core.problems import suggestion
from tieout.core.procedure import Outcome


def explain(
    path: Annotated[Path, typer.Argument(help="A case file or case folder.")],
    figure: Annotated[
        str | None, typer.Argument(help="The figure's id. The main result if left out.")
    ] = None,
    reader: ReaderOption = USUAL_READER,
    scheme: SchemeOption = None,
    case: Annotated[str | None, typer.Option(help="Which case, where the path holds several.")] = None,
    depth: Annotated[int | None, typer.Option(min=1, help="Stop this many steps down.")] = None,
    listing: Annotated[bool, typer.Option("--list", help="List the figures instead.")] = False,
    form: Annotated[Literal["tree", "json"], typer.Option("--format", help="How to write it.")] = "tree",
) -> None:
    """Show how a figure was derived, down to the lines that it came from."""
    from tieout.reports.derivation import nodes_json, value_text
    from tieout.reports.terminal import derivation_view, text

    result = one_result(check_paths([path], reader, scheme), case)
    assert result.outcome is not None
    for line in problem_lines(result.source, result.problems):
        complain(line)
    if result.questions:
        complain(f"warning: {result.case} has open questions; these figures follow the likeliest reading")
    graph = result.outcome.graph
    if listing:
        make_console().print(
            text("\n".join(f"{node.id} = {value_text(node)}" for node in graph.named.values()))
        )
        return
    root = _find(result.outcome, figure) if figure else result.outcome.headline
    if form == "json":
        print(json.dumps({"schema": 1, "nodes": list(nodes_json(root))}))
    else:
        make_console().print(derivation_view(root, depth))


def _find(outcome: Outcome, name: str) -> Node[Any]:
    """A node by its id, in any case and spacing; by the end of its id; or by its label in a table."""

    def loose(node_id: str) -> str:
        return re.sub(r"[ _-]", "", node_id.casefold())

    graph = outcome.graph
    if node := graph.find(name):
        return node
    matches = [node for node in graph if loose(node.id) == loose(name)]
    matches = matches or [node for label, node in _labelled(outcome) if loose(label) == loose(name)]
    matches = matches or [node for node in graph.named.values() if loose(node.id).endswith(f".{loose(name)}")]
    if len(matches) != 1:
        known = [node.id for node in matches] or graph.named
        fail(f"no single figure is called {name!r}; {suggestion(name, known)}")
    return matches[0]


def _labelled(outcome: Outcome) -> list[tuple[str, Node[Any]]]:
    pairs = (line.cells[:2] for exhibit in outcome.exhibits() for line in exhibit.lines)
    return [(label, node) for label, node in pairs if isinstance(label, str) and isinstance(node, Node)]


def register(app: typer.Typer) -> None:
    app.command()(explain)
