"""Measures the exported reader on the held-out voices, to fix its `Settings`: `python -m training.calibrate`.

Notes go through the whole reader, threading included. Every doubt counts as a question here, though in a real
case some would move no money and be dropped.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from tieout.core.guide import DAY, SUM, Mention, Sense, Sum
from tieout.core.readings import Candidate, Interpretation, Note, Thread, likeliest
from tieout.reading.local.model import Model
from tieout.reading.local.reader import LocalReader
from tieout.reading.local.settings import WEIGHTS, Settings
from tieout.reading.local.topics import NONE, OTHER, TOPICS, UNCLEAR
from training.corpus import Template, read_blind, read_templates
from training.filling import NAMES, SETTLED, Filled, fill

TRIED = {
    "temperature": (1.0, 1.25, 1.5, 2.0),
    "doubt": (0.02, 0.04, 0.08, 0.12, 0.2),
    "unplaced": (0.1, 0.25, 0.5),
    "link_doubt": (0.03, 0.1, 0.2),
}
_NEED_A_SUM = ("+", "-", "amount", "reduced", "credit")
_NEED_A_DAY = ("approved", "activity", "notice")
_MOST_OF_A_TOPIC = {"schedule": 1, "leave": 1, "date": 1, "aid": 3, "charge": 3}


@dataclass(frozen=True)
class BareGuide:
    """Places each sense as itself, with no case behind it."""

    procedure: str

    def is_background(self, note: Note) -> bool:
        return False

    def mentions(self, note: Note) -> Sequence[Mention]:
        return NAMES[self.procedure].mentions(note)

    def place(self, sense: Sense, thread: Thread) -> list[Candidate | None]:
        topic, _, label = sense.label.partition(":")
        amount = sense.sum.dollars if sense.sum and label.endswith(_NEED_A_SUM) else None
        day = sense.day if label.endswith((*_NEED_A_DAY, "+", "-")) else None
        if label == "own" or (self.procedure == "grain" and sense.day and sense.day > SETTLED):
            return [None]
        lacking = (
            topic == OTHER
            or (topic in ("ticket", "aid", "charge") and not sense.records)
            or (label.endswith(_NEED_A_SUM) and amount is None)
            or (label in _NEED_A_DAY and day is None)
        )
        name = sense.label.replace("posted", "other")
        return [] if lacking else [Candidate(name, "+".join(sense.records), "", amount, day)]


def expected(thread: Filled) -> set[str] | None:
    """The ids of the candidates that the thread establishes. None where the right answer is a question."""
    if thread.label == NONE:
        return set()
    if thread.label == UNCLEAR:
        return None
    subject = next(iter(thread.subjects), None)
    sum_ = subject if isinstance(subject, Sum) else thread.pointed.get(SUM)
    records = subject if isinstance(subject, tuple) else ()
    sense = Sense(f"{thread.template.topic}:{thread.label}", records, sum_, thread.pointed.get(DAY))
    placed = BareGuide(thread.template.procedure).place(sense, ())
    return {each.id for each in placed if each} if placed else None


@dataclass(frozen=True)
class Trial:
    scenario: str
    threads: Sequence[Filled]
    notes: Sequence[Note]

    def outcomes(self, found: Sequence[Interpretation]) -> Iterator[str]:
        wanted = [expected(thread) for thread in self.threads]
        asked = any(each.in_doubt for each in found)
        right = {each.candidate.id for each in likeliest(found)} == set().union(*filter(None, wanted))
        yield "cases"
        yield from ["review"] * asked
        if None not in wanted:
            yield from ["right"] * right + ["silent"] * (not right and not asked)


def trials(templates: Sequence[Template], random: Random) -> Iterator[Trial]:
    chatter = [
        each for each in templates if each.is_chatter and len(each.notes) == 1 and not each.under_ticket
    ]
    # A file of nothing but chatter only surrounds the other threads. As cases, it would flatter the figures.
    eventful = {each.voice for each in templates if not each.is_chatter}
    clear = []
    for template in (each for each in templates if each.voice in eventful):
        thread = fill(template, random)
        if expected(thread) is None:
            yield Trial("unclear" if thread.label == UNCLEAR else "unplaced", [thread], thread.notes)
            continue
        clear.append(template)
        yield Trial("alone", [thread], thread.notes)
        notes = list(thread.notes)
        for each in random.sample(chatter, 6):
            notes.insert(random.randint(0, len(notes)), fill(each, random, seat=1).notes[0])
        yield Trial("chatter", [thread], notes)
    for _ in range(len(clear) // 10):
        threads = list(_ten(clear, random))
        yield Trial("ten threads", threads, [note for thread in threads for note in thread.notes])


def _ten(templates: Sequence[Template], random: Random) -> Iterator[Filled]:
    """Ten threads, no two of them about the same thing."""
    used: Counter[str] = Counter()
    for template in random.sample(templates, len(templates)):
        if used.total() < 10 and used[template.topic] < _MOST_OF_A_TOPIC.get(template.topic, 10):
            yield fill(
                template, random, seat=used[template.topic] if template.procedure == "aid" else used.total()
            )
            used[template.topic] += 1


def report(reader: LocalReader, cases: Sequence[Trial], show: str | None = None) -> str:
    counts: Counter[tuple[str, str]] = Counter()
    for trial in cases:
        procedure = trial.threads[0].template.procedure
        found = reader.interpret(procedure, BareGuide(procedure), trial.notes)
        outcomes = list(trial.outcomes(found))
        counts.update((trial.scenario, outcome) for outcome in outcomes)
        if trial.scenario == show and "right" not in outcomes:
            read = [f"{o.id} {o.probability:.2f}" for each in found for o in each.options]
            labels = [thread.template.written_as for thread in trial.threads]
            print(outcomes[1:], *labels, "|", " || ".join(note.text for note in trial.notes), "=>", read)

    def percent(scenario: str, outcome: str) -> str:
        return f"{100 * counts[scenario, outcome] / counts[scenario, 'cases']:.1f}"

    graded = [
        f"{s} {'/'.join(percent(s, o) for o in ('right', 'silent', 'review'))}"
        for s in ("alone", "chatter", "ten threads")
    ]
    asked = [f"{s} asked {percent(s, 'review')}" for s in ("unclear", "unplaced") if counts[s, "cases"]]
    return "  ".join([*graded, *asked])


def calibrate(folder: Path, templates: Sequence[Template], sweep: bool, show: str | None) -> None:
    model = Model(folder, remembered=None)
    print("percent right/silently wrong/sent to review")
    for procedure in sorted({topic.procedure for topic in TOPICS if topic.procedure}):
        cases = list(trials([each for each in templates if each.procedure == procedure], Random(0)))
        print(procedure, dict(Counter(each.scenario for each in cases)))
        print(f"{'as shipped':18}", report(LocalReader(model=model), cases, show), flush=True)
        for name, values in TRIED.items() if sweep else ():
            for value in values:
                reader = LocalReader(replace(Settings(), **{name: value}), model)
                print(f"{name:12} {value:<5}", report(reader, cases), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    parser.add_argument("--sweep", action="store_true", help="vary each setting in turn")
    parser.add_argument(
        "--show", metavar="SCENARIO", help="print the cases of this scenario that were not right"
    )
    parser.add_argument("--blind", action="store_true", help="measure on the blind voices instead")
    arguments = parser.parse_args()
    if arguments.blind and (arguments.sweep or arguments.show):
        parser.error("the blind voices choose no setting, and their misses are not to be read")
    templates = read_blind() if arguments.blind else read_templates(held_out=True)
    calibrate(arguments.weights, templates, arguments.sweep, arguments.show)
