"""What the commands share: exit statuses, options, and ways to write."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from tieout.checking.results import Checked, Result
from tieout.core.files import open_for_writing, replacing
from tieout.core.problems import Problem, suggestion
from tieout.reading.reader import DEFAULT_READER
from tieout.reports.plain import printable

if TYPE_CHECKING:
    from rich.console import Console

FAILED_ON_REQUEST = 1
UNREADABLE = 2

_WIDTH_OFF_SCREEN = 110


class ReaderName(StrEnum):
    TABLES = "tables"
    KEYWORDS = "keywords"
    LOCAL = "local"
    LLM = "llm"


USUAL_READER = ReaderName(DEFAULT_READER)
ReaderOption = Annotated[
    ReaderName, typer.Option(help="Who reads the notes. Only llm sends anything off this machine.")
]
SchemeOption = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own aid scheme file.")]


def make_console(file: IO[str] | None = None) -> "Console":
    """A console that takes no text for markup."""
    from rich.console import Console

    on_screen = (file or sys.stdout).isatty() or "COLUMNS" in os.environ
    return Console(
        file=file, markup=False, highlight=False, emoji=False, width=None if on_screen else _WIDTH_OFF_SCREEN
    )


def complain(message: str) -> None:
    print(printable(message), file=sys.stderr)


def fail(message: str) -> NoReturn:
    complain(f"error: {message}")
    raise typer.Exit(UNREADABLE)


def problem_lines(source: str, problems: Iterable[Problem]) -> list[str]:
    """A case's problems, each led by a path that an editor can open."""
    lines = []
    for problem in problems:
        place = source
        if problem.source and problem.source != source.rpartition(os.sep)[2]:
            path = Path(source)
            place = str((path if path.is_dir() else path.parent) / problem.source)
        place += f":{problem.line}" if problem.line else ""
        lines.append(f"{place}: {problem.severity}: {problem.message}")
    return lines


def one_result(batch: Iterator[Checked], case: str | None) -> Result:
    """The only case in a batch, or the one named. Exits if there is no such case, or it has errors."""
    results = {result.case: result for checked in batch for result in checked.results}
    if case is None and len(results) != 1:
        fail(f"this path holds {len(results)} cases; choose one with --case")
    if case is not None and case not in results:
        fail(f"there is no case {case!r}; {suggestion(case, results)}")
    result = results[case or next(iter(results))]
    if result.outcome is None:
        complain("\n".join(problem_lines(result.source, result.problems)))
        raise typer.Exit(UNREADABLE)
    return result


@contextmanager
def destination(path: Path | None, *, binary: bool = False) -> Iterator[IO[Any]]:
    """Standard output, or a file that takes the place of any old one only once it is complete."""
    if path is None:
        yield sys.stdout.buffer if binary else sys.stdout
        return
    special = path.exists() and not path.is_file()  # a pipe or a device cannot be replaced
    with ExitStack() as stack:
        try:
            file = stack.enter_context((open_for_writing if special else replacing)(path, binary=binary))
        except OSError as failure:
            fail(f"{path} cannot be written: {failure.strerror}")
        yield file
        try:
            stack.close()
        except PermissionError as failure:
            fail(f"{path} cannot be written: {failure.strerror}; is it open in another program?")
