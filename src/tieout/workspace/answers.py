"""What can be ruled on in a stored case, and ruling on it as `tieout review` does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import localcontext
from functools import cached_property, partial

from tieout.checking.doubt import PricedOption, Question
from tieout.checking.entries import fill_in, try_out
from tieout.checking.fingerprints import question_id
from tieout.checking.precedence import apply_rulings
from tieout.checking.rulings import Ruling, rule
from tieout.checking.same_day import with_same_day_doubts
from tieout.core.exact import EXACT
from tieout.core.problems import InputError, Problems, error
from tieout.core.readings import Candidate, Interpretation, Option, likeliest
from tieout.reports.plain import printable
from tieout.workspace.errors import RefusedError
from tieout.workspace.performed import OpenCase
from tieout.workspace.store import Workspace

_UNREAD = "note"  # the subject of a ruling on a note that the reader passed over


@dataclass(frozen=True, slots=True)
class Answer:
    """One of a question's options, or else one of its blanks with what a person entered."""

    question: str
    option: str = ""
    blank: str = ""
    amount: str = ""
    day: str = ""
    reason: str = ""


class Docket:
    """Every thread of one case, as it is now read or ruled. A person may overrule any of them."""

    def __init__(self, workspace: Workspace, opened: OpenCase) -> None:
        self.workspace, self.opened = workspace, opened
        self.procedure, cases = opened.performed.loaded
        case = next((each for each in cases if each.id == opened.result.case), None)
        if case is None:
            raise RefusedError("This case could not be read, so there is nothing to rule on.")
        self.case = case

    @cached_property
    def _threads(self) -> list[tuple[Interpretation, Interpretation]]:
        """Each as it stands, and as it is put to a person."""
        with localcontext(EXACT):
            reader = self.workspace.reader_named(self.opened.performed.prepared.reader)
            read = reader.read(self.procedure, self.case)
            ruled = apply_rulings(self.case, read, self.opened.rulings, Problems())
            standing = with_same_day_doubts(ruled, partial(self.procedure.calculate, self.case))
        first = {question_id(each): each for each in (*read.interpretations, *self.case.doubts)}
        covered = {note for each in standing for note in each.notes}
        standing += [
            Interpretation(_UNREAD, (note,), (Option(None),), read.reader)
            for note in self.case.notes
            if note not in covered
        ]
        return [(each, _put(each, first.get(question_id(each)), read.reader)) for each in standing]

    def questions(self) -> list[tuple[Question, str | None]]:
        """Every thread with its options priced, the one in force first; and who ruled on it, if anyone."""
        return [
            (
                Question(question_id(put), put, [self._priced(now, each) for each in put.options], None),
                now.author if now.ruled else None,
            )
            for now, put in self._threads
        ]

    def _priced(self, thread: Interpretation, option: Option) -> PricedOption:
        chosen = [replace(now, options=(option,)) if now is thread else now for now, _ in self._threads]
        try:
            with localcontext(EXACT):
                outcome = self.procedure.calculate(self.case, likeliest(chosen))
                return PricedOption(option, outcome.verdict, outcome.headline.id, outcome.headline.value)
        except InputError:
            return PricedOption(option, None, "", None)

    def blanks(self, about: Interpretation) -> Sequence[Candidate]:
        return about.blanks or self.procedure.guide(self.case).blanks()

    def rule(self, answer: Answer, author: str) -> Ruling:
        about = next((put for _, put in self._threads if question_id(put) == answer.question), None)
        if about is None:
            raise RefusedError("This case no longer has that question: its notes have changed.")
        candidate = self._candidate(about, answer)
        ruling = rule(self.case.id, self.case.notes, about, candidate, author, printable(answer.reason))
        # Later than all before it, whatever the clocks of the machines that made those.
        after = [each.time.astimezone(UTC) + timedelta(microseconds=1) for each in self.opened.rulings]
        ruling = replace(ruling, time=max([datetime.now(UTC), *after]))
        self.workspace.record(self.opened.performed, ruling)
        return ruling

    def _candidate(self, about: Interpretation, answer: Answer) -> Candidate | None:
        if answer.option:
            offered = {option.id: option.candidate for option in about.options}
            if answer.option not in offered:
                raise InputError(error(f"the options are {', '.join(offered)}; not {answer.option!r}"))
            return offered[answer.option]
        blank = next((each for each in self.blanks(about) if each.id == answer.blank), None)
        if blank is None:
            raise InputError(error("choose one of the options, or say what really happened"))
        try:
            entry = fill_in(blank, answer.amount, answer.day)
            try_out(entry, about, self.procedure, self.case, self.opened.result)
        except ValueError as failure:
            raise InputError(error(f"nothing was recorded: {failure}")) from None
        return entry


def _put(now: Interpretation, first: Interpretation | None, reader: str) -> Interpretation:
    """With the reader's own options back on offer, and the option that changes nothing."""
    asked = (first or replace(now, author=reader)) if now.ruled else now
    options: dict[str, Option] = {}
    for option in (*now.options, *asked.options, Option(None)):
        options.setdefault(option.id, option)
    return replace(asked, options=tuple(options.values()))


def is_superseded(ruling: Ruling, rulings: Sequence[Ruling]) -> bool:
    later = rulings[rulings.index(ruling) + 1 :]
    return any(each.subject == ruling.subject and set(each.notes) & set(ruling.notes) for each in later)
