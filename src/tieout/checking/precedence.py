"""A person's ruling beats any reader, until its thread changes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from tieout.checking.fingerprints import note_hash
from tieout.checking.rulings import Ruling
from tieout.core.problems import Problems
from tieout.core.procedure import Case
from tieout.core.readings import Interpretation, Note, Option
from tieout.reading.reader import Read


def apply_rulings(
    case: Case, read: Read, rulings: Sequence[Ruling], problems: Problems
) -> list[Interpretation]:
    """The reader's interpretations and the records' own doubts, with rulings in place of those ruled on."""
    interpretations = [*read.interpretations, *case.doubts]
    if not rulings:
        return interpretations
    notes = [*case.notes, *(note for doubt in case.doubts for note in doubt.notes)]
    order = {note: position for position, note in enumerate(notes)}
    by_hash = {note_hash(note): note for note in reversed(notes)}
    for ruling in _standing(rulings):
        if not by_hash.keys() >= set(ruling.notes):
            problems.warn(
                f"a ruling by {ruling.author} no longer applies: the text that it was about has changed"
            )
            continue
        thread = tuple(by_hash[each] for each in ruling.notes)
        new = _new_notes(case.notes, ruling) if thread[0] in case.notes else []
        covered = [each for each in interpretations if _covers(ruling, thread, new, each)]
        added = [note for note in new if not read.threaded or any(note in each.notes for each in covered)]
        interpretations = [each for each in interpretations if each not in covered]
        refiled = _is_refiled(ruling, thread, read)
        interpretations = [
            _deferring(ruling, each) if _may_repeat(ruling, thread, each, refiled) else each
            for each in interpretations
        ]
        if added:
            whole = tuple(sorted({*thread, *added}, key=order.__getitem__))
            interpretations.append(_reopened(ruling, whole, covered, read.reader))
        else:
            interpretations.append(_ruled(ruling, thread))
    # Readings apply in the order of their notes, so that a later thread can still correct an earlier one.
    return sorted(interpretations, key=lambda each: order.get(each.notes[-1], 0))


def _standing(rulings: Sequence[Ruling]) -> list[Ruling]:
    """Those that no later ruling on the same subject and any of the same notes has superseded."""
    return [
        ruling
        for position, ruling in enumerate(rulings, 1)
        if not any(
            later.subject == ruling.subject and set(later.notes) & set(ruling.notes)
            for later in rulings[position:]
        )
    ]


def _new_notes(notes: Sequence[Note], ruling: Ruling) -> list[Note]:
    seen = Counter(ruling.seen)
    new = []
    for note in notes:
        seen[fingerprint := note_hash(note)] -= 1
        if seen[fingerprint] < 0:
            new.append(note)
    return new


def _covers(ruling: Ruling, thread: Sequence[Note], new: Sequence[Note], other: Interpretation) -> bool:
    """Whether an interpretation is about what was ruled on. One note may move two separate things."""
    if other.ruled:
        return False
    same_subject = other.subject == ruling.subject
    if any(note in other.notes for note in thread):
        grown = any(note in other.notes for note in new)
        # Readers name subjects in their own ways, so another's is known by the effects that it proposes.
        offered = [option.candidate for option in other.options if option.candidate]
        alike = not (offered and ruling.effects) or any(
            each.effect in ruling.effects and (each.subject in ruling.records or not ruling.records)
            for each in offered
        )
        return same_subject or grown or (other.author != ruling.reader and alike)
    return same_subject and any(note in other.notes for note in new)


def _is_refiled(ruling: Ruling, thread: Sequence[Note], read: Read) -> bool:
    """Whether the reader no longer has the subject that was ruled on, as when its model is replaced."""
    return not any(
        each.subject == ruling.subject and any(note in each.notes for note in thread)
        for each in read.interpretations
    )


def _may_repeat(ruling: Ruling, thread: Sequence[Note], other: Interpretation, refiled: bool) -> bool:
    """Whether a reading of the ruled notes could be the ruled matter again, under another name."""
    found = other.options[0].candidate
    if found is None or other.ruled or not any(note in other.notes for note in thread):
        return False
    if other.author != ruling.reader:
        return found.effect in ruling.effects or found.subject in ruling.records
    entered_on = ruling.candidate.subject if ruling.candidate and ruling.entered else None
    return refiled or found.subject == entered_on


def _deferring(ruling: Ruling, other: Interpretation) -> Interpretation:
    """The reading as a question, so that it neither doubles the ruling nor overrides it."""
    if ruling.candidate and other.options[0].id == ruling.candidate.id:
        return replace(other, options=(Option(None),), unplaced=False)
    offered = [replace(each, probability=each.probability / 2) for each in other.options if each.candidate]
    prompt = f"{ruling.author} has already ruled on this note. Does this reading of it apply as well?"
    return replace(other, options=(Option(None, 0.5), *offered), prompt=prompt)


def _ruled(ruling: Ruling, thread: tuple[Note, ...]) -> Interpretation:
    candidate = ruling.candidate
    if candidate and ruling.entered:
        candidate = replace(candidate, label=f"{candidate.label} (entered by {ruling.author})")
    return Interpretation(ruling.subject, thread, (Option(candidate),), ruling.author, ruled=True)


def _reopened(
    ruling: Ruling, thread: tuple[Note, ...], covered: Sequence[Interpretation], reader: str
) -> Interpretation:
    offered = [option for each in covered for option in each.options]
    options: dict[str, Option] = {}
    for option in (*offered, Option(ruling.candidate, 0.5), Option(None, 0.5)):
        options.setdefault(option.id, option)
    prompt = f"A note was added after {ruling.author} ruled on this. What does the thread mean now?"
    return Interpretation(
        ruling.subject, thread, tuple(options.values()), reader, unplaced=True, prompt=prompt
    )
