"""Rulings: a person's answers to questions, as versioned records that are only ever appended."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

from tieout.checking.fingerprints import note_hash, thread_hash
from tieout.core.files import replacing
from tieout.core.problems import InputError, Problem, Severity
from tieout.core.readings import Candidate, Interpretation, Note
from tieout.intake.bundles import RULINGS_FILE
from tieout.intake.text import decode
from tieout.intake.values import parse_number

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Ruling:
    """Keyed by case, subject and thread. A later ruling with the same key supersedes an earlier one."""

    case: str
    subject: str
    thread: str
    notes: tuple[str, ...]  # the hash of each note in the thread
    seen: tuple[str, ...]  # and of every note that the case then had, so that a new one is noticed
    reader: str  # whose question this answers
    effects: tuple[str, ...]  # those that it offered, by which another reader's view of it is known
    candidate: Candidate | None
    entered: bool  # the person gave the value, rather than choosing an option
    author: str
    time: datetime
    reason: str
    records: tuple[str, ...] = ()  # what those effects were on

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "case": self.case,
            "subject": self.subject,
            "thread": self.thread,
            "notes": list(self.notes),
            "seen": list(self.seen),
            "reader": self.reader,
            "effects": list(self.effects),
            # A sign-off seals a ruling's text, so one that was saved without this key must not gain it.
            **({"records": list(self.records)} if self.records else {}),
            "choice": _candidate_json(self.candidate) if self.candidate else None,
            "entered": self.entered,
            "author": self.author,
            "time": self.time.isoformat(),
            "reason": self.reason,
        }

    @property
    def line(self) -> str:
        """As a rulings file holds it. A workspace knows a ruling by this text."""
        return json.dumps(self.to_json())

    @classmethod
    def from_json(cls, record: Mapping[str, Any]) -> "Ruling":
        if record["format"] != FORMAT:
            raise ValueError(
                f"it has format {record['format']}, and this tieout reads {FORMAT}; upgrade tieout"
            )
        return cls(
            case=str(record["case"]),
            subject=str(record["subject"]),
            thread=str(record["thread"]),
            notes=tuple(map(str, record["notes"])),
            seen=tuple(map(str, record["seen"])),
            reader=str(record["reader"]),
            effects=tuple(map(str, record.get("effects", ()))),
            candidate=_candidate(record["choice"]) if record["choice"] else None,
            entered=bool(record["entered"]),
            author=str(record["author"]),
            time=datetime.fromisoformat(record["time"]),
            reason=str(record["reason"]),
            records=tuple(map(str, record.get("records", ()))),
        )


def _candidate_json(candidate: Candidate) -> dict[str, Any]:
    return {
        "effect": candidate.effect,
        "subject": candidate.subject,
        "label": candidate.label,
        "amount": None if candidate.amount is None else f"{candidate.amount:f}",
        "day": candidate.day.isoformat() if candidate.day else None,
    }


def _candidate(record: Mapping[str, Any]) -> Candidate:
    amount: Decimal | None = None if record["amount"] is None else parse_number(record["amount"])
    day = date.fromisoformat(record["day"]) if record["day"] else None
    return Candidate(str(record["effect"]), str(record["subject"]), str(record["label"]), amount, day)


def rule(
    case: str,
    case_notes: Sequence[Note],
    about: Interpretation,
    candidate: Candidate | None,
    author: str,
    reason: str = "",
) -> Ruling:
    """A ruling, made now, on what a thread means. The candidate need not be one that was offered."""
    offered = [option.candidate for option in about.options]
    return Ruling(
        case=case,
        subject=about.subject,
        thread=thread_hash(about.notes),
        notes=tuple(map(note_hash, about.notes)),
        seen=tuple(map(note_hash, case_notes)),
        reader=about.author,
        effects=tuple(sorted({each.effect for each in (candidate, *offered) if each})),
        candidate=candidate,
        entered=candidate is not None and candidate not in offered,
        author=author,
        time=datetime.now(UTC).replace(microsecond=0),
        reason=reason,
        records=tuple(sorted({each.subject for each in (candidate, *offered) if each})),
    )


def dump_rulings(rulings: Sequence[Ruling]) -> bytes:
    return "".join(f"{ruling.line}\n" for ruling in rulings).encode()


def parse_rulings(data: bytes, name: str = RULINGS_FILE) -> list[Ruling]:
    rulings, problems = [], []
    for number, line in enumerate(decode(name, data).split("\n"), 1):
        if not line.strip():
            continue
        try:
            rulings.append(Ruling.from_json(json.loads(line)))
        except (KeyError, TypeError, ValueError) as failure:
            cause = f"it lacks {failure}" if isinstance(failure, KeyError) else str(failure)
            problems.append(Problem(Severity.ERROR, f"this ruling cannot be read: {cause}", name, number))
    if problems:
        raise InputError(problems)
    return rulings


def append_ruling(path: Path, ruling: Ruling) -> None:
    """Add a ruling under a lock, by replacing the file whole: a crash leaves the old file or the new."""
    from filelock import FileLock

    with FileLock(path.with_name(f".{path.name}.lock")):
        earlier = decode(path.name, path.read_bytes()).rstrip("\n") if path.exists() else ""
        with replacing(path, binary=True) as file:
            file.write((f"{earlier}\n" if earlier else "").encode() + dump_rulings([ruling]))
