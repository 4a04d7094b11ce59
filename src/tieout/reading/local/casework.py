"""Reads one case's threads, and carries doubt about which note answers which into the options."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tieout.core.guide import Referent, SenseGuide, Sum
from tieout.core.readings import Candidate, Interpretation, Note
from tieout.reading.local.masking import Passage, views
from tieout.reading.local.meanings import Meanings, weigh
from tieout.reading.local.model import Model
from tieout.reading.local.settings import Settings
from tieout.reading.local.threads import Alternative, Entry, Labels, Strand, gather
from tieout.reading.local.topics import OTHER, Topic

LONGEST_THREAD = 10  # passages; of a longer one the first and the latest are read, and a person is asked
_EVEN = 0.4  # the chance given to a meaning that only a person can rule in or out

_UNPLACED = "This may report a change that tieout cannot place. What does it mean for the calculation?"
_TOO_LONG = "This thread is too long for the local model to follow. What does it mean for the calculation?"


@dataclass
class _Reading:
    """What one thread means, by subject."""

    entries: list[Entry]
    meanings: dict[str, Meanings]
    doubted: dict[str, list[Entry]] = field(default_factory=dict)  # entries that may belong to it too

    @property
    def effects(self) -> dict[str, Candidate]:
        return {subject: found for subject, each in self.meanings.items() if (found := each.likeliest)}


class Casework:
    def __init__(self, model: Model, settings: Settings, guide: SenseGuide, topics: Sequence[Topic]) -> None:
        self._model, self._settings, self._guide, self._topics = model, settings, guide, topics

    def interpretations(self, passages: Sequence[tuple[Note, Passage]], author: str) -> list[Interpretation]:
        entries = [
            Entry(at, note, each, self._ask([each]), self._topics) for at, (note, each) in enumerate(passages)
        ]
        strands, alternatives = gather(entries, lambda thread: self._ask([each.passage for each in thread]))
        readings = {strand: self._read(strand.entries) for strand in strands}
        for alternative in alternatives:
            if alternative.probability >= self._settings.link_doubt:
                self._admit(alternative, readings)
        _doubt_repeats(list(readings.values()))
        for reading in readings.values():
            _doubt_rival_sums(reading)
        return [found for strand in strands for found in self._interpret(strand, readings[strand], author)]

    def _ask(self, passages: Sequence[Passage]) -> Labels:
        return self._model.answer(views(passages, self._topics)[0], self._settings).labels

    def _read(self, entries: Sequence[Entry]) -> _Reading:
        """Background notes are left out. If a reply means something only beside them, that is an option."""
        entries = sorted(entries, key=lambda entry: entry.position)
        live = [each for each in entries if not self._guide.is_background(each.note)]
        reading = self._read_whole(live)
        if live and live != entries and live[0].is_reply:
            for subject, candidate in self._read_whole(entries).effects.items():
                if reading.effects.get(subject) != candidate:
                    reading.meanings.setdefault(subject, Meanings.of_nothing()).admit(candidate, _EVEN)
                    reading.doubted[subject] = entries
        return reading

    def _read_whole(self, entries: list[Entry]) -> _Reading:
        followed = entries[:1] + entries[1:][1 - LONGEST_THREAD :]
        meanings = {}
        for view in views([each.passage for each in followed], self._topics) if entries else ():
            answers = self._model.answer(view, self._settings)
            for topic in filter(view.answers, self._topics):
                focus = view.focus.get(topic.focus or "")
                meanings[_subject(topic, focus)] = weigh(topic, focus, answers, self._guide, _notes(entries))
        idle = all(entry.is_empty_alone for entry in entries)
        for each in meanings.values():
            each.discount(0 if idle and each.is_unlikely else max(entry.heed for entry in entries))
        return _Reading(entries, meanings)

    def _admit(self, alternative: Alternative, readings: dict[Strand, _Reading]) -> None:
        """Reads both threads with the entry moved. Whatever that changes becomes an option."""
        entry, chance = alternative.entry, alternative.probability
        home, other = readings[alternative.home], readings.get(alternative.other, _Reading([], {}))
        moved = [
            self._read([each for each in home.entries if each is not entry]),
            self._read([*other.entries, entry]),
        ]
        before = {found for reading in (home, other) for found in reading.effects.items()}
        after = {found: None for reading in moved for found in reading.effects.items()}
        gained = {subject: candidate for subject, candidate in after if (subject, candidate) not in before}
        for reading in (home, other):
            for subject, candidate in reading.effects.items():
                if (subject, candidate) not in after:
                    reading.meanings[subject].admit(gained.pop(subject, None), chance)
                    reading.doubted.setdefault(subject, []).append(entry)
        for subject, candidate in gained.items():
            reading = other if subject in other.meanings else home
            reading.meanings.setdefault(subject, Meanings.of_nothing()).admit(candidate, chance)
            reading.doubted.setdefault(subject, []).append(entry)

    def _interpret(self, strand: Strand, reading: _Reading, author: str) -> Iterator[Interpretation]:
        found = {}
        for subject, meanings in reading.meanings.items():
            notes = _notes([*reading.entries, *reading.doubted.get(subject, ())])
            options = meanings.options(self._settings)
            if meanings.unplaced >= self._settings.unplaced:
                found[subject] = Interpretation(
                    subject, notes, options, author, unplaced=True, prompt=_UNPLACED
                )
            else:
                found[subject] = Interpretation(subject, notes, options, author)
        told = [each for each in found.values() if each.in_doubt or each.options[0].candidate]
        if not told and reading.entries and not strand.is_chatter:
            topic = strand.entries[0].topic
            told = [next((found[each] for each in found if each.partition(":")[0] == topic), found[OTHER])]
        for each in _once_each(told):
            too_long = len(reading.entries) > LONGEST_THREAD and not strand.entries[0].is_chatter
            yield replace(each, unplaced=True, prompt=_TOO_LONG) if too_long else each


def _once_each(interpretations: Sequence[Interpretation]) -> list[Interpretation]:
    """A thread with two sums is read twice. What does not turn on the sum is told once."""
    return list({(each.unplaced, *(o.id for o in each.options)): each for each in interpretations}.values())


def _doubt_repeats(readings: Sequence[_Reading]) -> None:
    """A sum that is agreed twice is most likely one sum, reported again."""
    seen = set()
    for meanings in (each for reading in readings for each in reading.meanings.values()):
        candidate = meanings.likeliest
        if candidate and candidate.amount is not None:
            key = (candidate.effect, candidate.subject, candidate.amount)
            if key in seen:
                meanings.chances = Meanings.of_nothing().chances
                meanings.admit(candidate, _EVEN)
            seen.add(key)


def _doubt_rival_sums(reading: _Reading) -> None:
    """Of two sums for one thing in one thread, one may well be a correction of the other."""
    sums = {subject: each for subject, each in reading.effects.items() if each.amount is not None}
    kinds = Counter(each.subject for each in sums.values())
    for subject, each in sums.items():
        if kinds[each.subject] > 1:
            reading.meanings[subject].admit(None, _EVEN)


def _notes(entries: Sequence[Entry]) -> tuple[Note, ...]:
    return tuple(dict.fromkeys(each.note for each in sorted(entries, key=lambda entry: entry.position)))


def _subject(topic: Topic, focus: Referent | None) -> str:
    """`schedule`, `ticket:ST-0101` or `amend:120.00`. Rulings are filed under it, so it must not change."""
    if isinstance(focus, Sum):
        return f"{topic.name}:{focus.dollars}" + (f"/{focus.per}" if focus.per else "")
    return f"{topic.name}:{'+'.join(focus)}" if isinstance(focus, tuple) else topic.name
