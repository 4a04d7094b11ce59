"""`tieout review`"""

import getpass
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.checking.batch import check_paths
from tieout.checking.doubt import Question
from tieout.checking.entries import fill_in, try_out
from tieout.checking.pipeline import check_bundle, load_cases
from tieout.checking.results import Checked, Result
from tieout.checking.rulings import append_ruling, rule
from tieout.cli.console import (
    UNREADABLE,
    USUAL_READER,
    ReaderOption,
    SchemeOption,
    complain,
    fail,
    make_console,
    problem_lines,
)
from tieout.core.exact import dollars
from tieout.core.readings import Candidate
from tieout.intake.bundles import RULINGS_FILE, discover, rulings_path
from tieout.reading.reader import make_reader

if TYPE_CHECKING:
    from rich.console import Console

_OTHER, _SKIP, _QUIT = "n", "s", "q"


@dataclass
class _Review:
    reader: str
    scheme: Path | None
    author: str
    console: "Console"
    again: bool
    asked: int = 0
    ruled: int = 0
    unreadable: bool = False

    def walk(self, path: Path) -> None:
        """Ask about one path's cases, checking again after each ruling: it may settle other questions."""
        done: set[tuple[str, str]] = set()
        checked = self._check(path)
        if self.again and RULINGS_FILE in checked.bundle.files:
            files = {name: data for name, data in checked.bundle.files.items() if name != RULINGS_FILE}
            checked = check_bundle(replace(checked.bundle, files=files), make_reader(self.reader))
        for result in checked.results:
            if result.outcome is None:
                self.unreadable = True
                complain("\n".join(problem_lines(result.source, result.problems)))
        while waiting := [(r, q) for r in checked.results for q in r.questions if (r.case, q.id) not in done]:
            result, question = waiting[0]
            done.add((result.case, question.id))
            if self._ask(path, checked, result, question):
                now = self._check(path)
                self._show_result(next(each for each in now.results if each.case == result.case))
                checked = checked if self.again else now

    def _check(self, path: Path) -> Checked:
        return next(check_paths([path], self.reader, self.scheme))

    def _ask(self, path: Path, checked: Checked, result: Result, question: Question) -> bool:
        from tieout.reports.terminal import question_view, text

        self.asked += 1
        self.console.print(text(f"\n{result.case}", "bold"), question_view(question))
        procedure, cases = load_cases(checked.bundle)
        case = next(each for each in cases if each.id == result.case)
        answer = _choose(len(question.options), f"{_OTHER} for none of these, {_SKIP} to skip", _OTHER, _SKIP)
        if answer == _SKIP:
            return False
        candidate: Candidate | None
        if answer == _OTHER:
            trial = partial(try_out, about=question.about, procedure=procedure, case=case, result=result)
            candidate = self._enter(question.about.blanks or procedure.guide(case).blanks(), trial)
        else:
            candidate = question.options[int(answer) - 1].option.candidate
        reason = typer.prompt("Reason (optional)", default="", show_default=False)
        try:
            append_ruling(
                rulings_path(path), rule(case.id, case.notes, question.about, candidate, self.author, reason)
            )
        except OSError as failure:
            fail(f"the ruling could not be saved in {rulings_path(path)}: {failure.strerror}")
        self.ruled += 1
        return True

    def _enter(self, blanks: Sequence[Candidate], trial: Callable[[Candidate], None]) -> Candidate:
        from tieout.reports.terminal import text

        for number, each in enumerate(blanks, 1):
            self.console.print(text(f"  {number}. {each.label}"))
        blank = None
        while True:
            if blank is None or (blank.amount is None and blank.day is None):
                blank = blanks[int(_choose(len(blanks), "for what really happened")) - 1]
            amount = "" if blank.amount is None else typer.prompt("Amount")
            day = "" if blank.day is None else typer.prompt("Date (year-month-day)")
            try:
                trial(entry := fill_in(blank, amount, day))
                return entry
            except ValueError as failure:
                complain(str(failure))

    def _show_result(self, result: Result) -> None:
        if result.outcome is None:
            complain("\n".join(problem_lines(result.source, result.problems)))
            return
        headline = result.outcome.headline
        self.console.print(
            f"Saved. Now {result.verdict}, {headline.id.replace('_', ' ')} {dollars(headline.value)}."
        )


def _choose(count: int, hint: str, *letters: str) -> str:
    numbers = [str(number) for number in range(1, count + 1)]
    while True:
        answer = str(typer.prompt(f"Choose 1-{count}, {hint}, {_QUIT} to quit")).strip().lower()
        if answer == _QUIT:
            raise typer.Abort
        if answer in (*numbers, *letters):
            return answer


def review(
    path: Annotated[Path, typer.Argument(help="A case file, a case folder, or a folder of them.")],
    reader: ReaderOption = USUAL_READER,
    scheme: SchemeOption = None,
    author: Annotated[str | None, typer.Option(help="Who is ruling. Your login name if left out.")] = None,
    again: Annotated[
        bool, typer.Option("--again", help="Also ask the questions that were ruled on.")
    ] = False,
) -> None:
    """Answer the open questions. Each answer is saved beside its case at once, and later runs apply it."""
    session = _Review(reader, scheme, author or getpass.getuser(), make_console(), again)
    try:
        for each in discover([path]):
            session.walk(each)
    except typer.Abort:
        print()
    print(
        f"\nQuestions asked: {session.asked}. Rulings saved: {session.ruled}."
        if session.asked
        else "No open questions."
    )
    raise typer.Exit(UNREADABLE if session.unreadable else 0)


def register(app: typer.Typer) -> None:
    app.command()(review)
