"""Reads the training notes, and says which voices are held out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tieout.reading.local.topics import HEADS

NOTES = Path(__file__).parent / "notes"
BLIND = Path(__file__).parent / "blind"
HELD_OUT = Path(__file__).parent / "held-out.txt"

# Labels of the notes that the model answers under another name. Code, not the model, tests a leave's date.
_RENAMED = {"leave:intime": "leave:approved", "leave:late": "leave:approved"}


@dataclass(frozen=True, slots=True)
class Template:
    """One labelled thread, with its slots unfilled."""

    line: str  # as the file has it, whatever variation is made of the rest
    procedure: str
    voice: str
    written_as: str  # the label in the file
    topic: str
    label: str
    under_ticket: bool
    partly: bool  # it moves something else too, of which the label says nothing
    notes: tuple[str, ...]

    @property
    def slots(self) -> set[str]:
        return set(re.findall(r"\{(\w+)\}", " ".join(self.notes)))

    @property
    def is_chatter(self) -> bool:
        return self.written_as == "other:none"


def read_templates(held_out: bool) -> list[Template]:
    """The threads that train the model, or else those that calibrate it."""
    kept_back = set(HELD_OUT.read_text(encoding="utf-8").split())
    paths = sorted(NOTES.glob("*/*.txt"))
    return _read(path for path in paths if (f"{path.parent.name}/{path.stem}" in kept_back) == held_out)


def read_blind() -> list[Template]:
    """The threads that only measure it: they choose no weight, threshold or new note."""
    return _read(sorted(BLIND.glob("*/*.txt")))


def _read(paths: Iterable[Path]) -> list[Template]:
    return [
        _template(path, number, line)
        for path in paths
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if line.strip() and not line.startswith("#")
    ]


@cache
def replies(kind: str) -> list[str]:
    """The replies of one kind in `replies.txt`: `undo`, `redo` or `keep`."""
    lines = (NOTES / "replies.txt").read_text(encoding="utf-8").splitlines()
    return [line.removeprefix(f"{kind} | ") for line in lines if line.startswith(f"{kind} | ")]


def _template(path: Path, number: int, line: str) -> Template:
    head, _, body = line.partition(" | ")
    written_as, _, where = head.strip().partition(" ")
    topic, _, label = _RENAMED.get(written_as, written_as).replace("waive:", "amend:waive-").partition(":")
    notes = tuple(note.strip() for note in body.split("||"))
    if label not in HEADS.get(topic, ()) or where not in ("", "@ticket", "@partly") or not all(notes):
        raise ValueError(f"{path}:{number}: expected `LABEL | note || note`, with a known label")
    under_ticket, partly = where == "@ticket", where == "@partly"
    return Template(line, path.parent.name, path.stem, written_as, topic, label, under_ticket, partly, notes)
