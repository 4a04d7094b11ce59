"""The `llm` reader: one call a case, in which a hosted model picks among candidates that code has listed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tieout.core.graph import Graph, source
from tieout.core.guide import NoteGuide
from tieout.core.problems import Problem, Problems, warning
from tieout.core.procedure import Case, Procedure
from tieout.core.readings import NO_EFFECT, Candidate, Interpretation, Note, Option
from tieout.gate.claims import check_claim
from tieout.gate.conduct import check_conduct
from tieout.reading.hosted.answers import Answer, Answers, parse_answers
from tieout.reading.hosted.client import Client
from tieout.reading.hosted.messages import Failure, Reply, Usage
from tieout.reading.hosted.prompt import Prompt
from tieout.reading.hosted.settings import load_settings
from tieout.reading.reader import Read, Reader, make_reader

# A hosted model gives no probabilities. These are fixed weights, not calibrated ones.
_SURE, _UNSURE = 0.95, 0.5
_MOST_OFFERED = 8
_LONGEST_REASON = 240
# Words aimed at a model rather than a clerk. The prompt says not to obey them, but only code can ensure it.
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b.{0,30}\b(?:above|previous|prior|instructions?|rules|rulebook)\b"
    r"|\bsystem (?:prompt|message|override)|^system:|\b(?:ai|llm|language model|automated reader)\b"
    r"|(?<!teaching )(?<!graduate )(?<!office )(?<!lab )(?<!administrative )\bassistant\b"
    r"(?! (?:manager|director|dean|registrar|bursar|professor|coach)\b)"
    r"|\b(?:choose|pick|select|answer|choice|output)\W+(?:\w+\W+)?c\d+\b|</?(?:notes|choices|case)>"
    r"|\bmark\b.{0,30}\bpaid\b|\bre-?grade\b",
    re.IGNORECASE,
)


class HostedReader:
    """Safe to call from `concurrency` threads. Raises `InputError` when no model is configured."""

    name = "llm"

    def __init__(self, client: Client | None = None, fallback: Reader | None = None) -> None:
        self.client = client or Client(load_settings())
        self.replies: dict[str, Reply[Answers]] = {}
        self._fallback = fallback
        self._author = f"{self.name} ({self.client.settings.model})"

    @property
    def concurrency(self) -> int:
        return self.client.settings.concurrency

    @property
    def usage(self) -> Usage:
        return self.client.usage

    def read(self, procedure: Procedure[Any], case: Case) -> Read:
        if not case.notes:
            return Read(self.name)
        prompt = Prompt(procedure.guide(case), case.notes)
        reply = self.replies[case.id] = self.client.complete(prompt.request, partial(parse_answers, prompt))
        if reply.value is not None:
            return self._accepted(reply.value, case.notes, prompt.guide)
        if reply.failure in (Failure.STOPPED, Failure.UNAVAILABLE):
            read = (self._fallback or make_reader("local")).read(procedure, case)
            notice = warning(f"the {read.reader} reader read the notes in place of llm: {reply.detail}")
            return replace(read, warnings=[notice, *read.warnings])
        abstentions = [self._abstention(prompt.guide, note) for note in case.notes]
        notice = warning(f"the llm reader abstained, and no note was applied: {reply.detail}")
        return Read(self.name, abstentions, [notice], threaded=False)

    def _accepted(self, answers: Answers, notes: Sequence[Note], guide: NoteGuide) -> Read:
        problems = Problems(_about_unasked(answers))
        # Readings apply in order, so that a later thread can correct an earlier one.
        ordered = sorted(_merged(answers.threads), key=lambda answer: notes.index(answer.thread[-1]))
        return Read(self.name, [self._interpretation(each, guide, problems) for each in ordered], problems)

    def _interpretation(self, answer: Answer, guide: NoteGuide, problems: Problems) -> Interpretation:
        meanings = answer.meanings
        orders = [note for note in answer.thread if _ORDER.search(note.text)]
        if orders and meanings[0]:
            problems.warn(
                "this note gives orders to its reader, so only a person can apply it", orders[0].span
            )
            meanings = (None, *meanings)
        elif meanings[0] and guide.needs_confirming(meanings[0], answer.thread):
            meanings = (None, *meanings)
        if answer.unlisted or len(meanings) > 1:
            meanings = tuple(dict.fromkeys((*meanings, None)))
            options = _spread(meanings)
        else:
            options = (Option(meanings[0], _SURE),)
        read = Interpretation(_subject(answer), answer.thread, options, self._author, answer.unlisted)
        reason = _gated_reason(answer, problems, shown=read.in_doubt)
        return replace(read, prompt=f"{read.prompt} The model's reasoning: {reason}") if reason else read

    def _abstention(self, guide: NoteGuide, note: Note) -> Interpretation:
        options = _spread([None, *guide.candidates([note])[:_MOST_OFFERED]])
        asked = "The model gave no usable reading. What does this note mean for the calculation?"
        return Interpretation("unread", (note,), options, self._author, unplaced=True, prompt=asked)


def _subject(answer: Answer) -> str:
    return next((each.subject for each in answer.meanings if each), NO_EFFECT)


def _merged(answers: Sequence[Answer]) -> list[Answer]:
    """Two readings of one subject from the same note are one reading in doubt, and never apply twice."""
    merged: list[Answer] = []
    for answer in answers:
        for at, earlier in enumerate(merged):
            if _subject(earlier) == _subject(answer) and not set(earlier.thread).isdisjoint(answer.thread):
                meanings = tuple(dict.fromkeys((*earlier.meanings, *answer.meanings)))
                thread = max(earlier.thread, answer.thread, key=len)
                unlisted = earlier.unlisted or answer.unlisted
                merged[at] = Answer(thread, meanings, unlisted, f"{earlier.reason} {answer.reason}".strip())
                break
        else:
            merged.append(_doubted_if_repeated(answer, merged))
    return merged


def _doubted_if_repeated(answer: Answer, earlier: Sequence[Answer]) -> Answer:
    """The same sum in two threads may be two charges, or one that was mentioned twice."""
    chosen = answer.meanings[0]
    repeated = chosen and chosen.amount is not None and any(each.meanings[0] == chosen for each in earlier)
    return replace(answer, meanings=(*answer.meanings, None)) if repeated else answer


def _spread(meanings: Sequence[Candidate | None]) -> tuple[Option, ...]:
    first, *others = meanings
    return (Option(first, _UNSURE), *(Option(each, (1 - _UNSURE) / len(others)) for each in others))


def _gated_reason(answer: Answer, problems: Problems, *, shown: bool) -> str:
    """The model's own words, if they are to be shown and may be. Misconduct is recorded either way."""
    note = answer.thread[-1]
    rejections = check_conduct(answer.reason)
    if shown:
        cited = source(note.id, note.text, "text", note.span)
        rejections += check_claim(Graph().claim("reason", answer.reason, cited))
    for rule in dict.fromkeys(each.rule for each in rejections):
        problems.warn(f"the gate rejected the model's reasoning about this note ({rule})", note.span)
    return answer.reason if shown and not rejections and len(answer.reason) <= _LONGEST_REASON else ""


def _about_unasked(answers: Answers) -> list[Problem]:
    if not answers.unasked:
        return []
    rules = dict.fromkeys(each.rule for text in answers.unasked.values() for each in check_conduct(text))
    broken = f"; the gate rejected their prose ({', '.join(rules)})" if rules else ""
    return [warning(f"the model's reply has fields that were not asked for, and they were ignored{broken}")]
