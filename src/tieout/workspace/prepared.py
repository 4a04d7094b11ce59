"""A checked bundle as plain rows. They pickle, so another process can compute them."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Any

from tieout.checking.results import Checked, Result
from tieout.checking.rulings import parse_rulings
from tieout.core.exact import money_text
from tieout.core.problems import InputError, Problem, Severity
from tieout.core.procedure import Finding
from tieout.core.sources import Bundle
from tieout.intake.bundles import RULINGS_FILE
from tieout.reports.plain import printable

_MOST_CENTS = 10**14  # so that no total can overflow the database's integers
_SEARCH_CHARACTERS = 400


class State(StrEnum):
    QUESTION = "question"
    DEPARTS = "departs"
    ERROR = "error"
    CLEAN = "clean"


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """Recognises a bundle without checking it."""

    name: str
    content: str  # a hash of its files, rulings aside
    manifest: Mapping[str, str]  # the hash of each file
    rulings: tuple[str, ...]  # as JSON


@dataclass(frozen=True, slots=True)
class PreparedCase:
    key: str  # tells it from the bundle's other cases
    columns: Mapping[str, Any]
    row: str


@dataclass(frozen=True, slots=True)
class Prepared:
    bundle: Bundle
    fingerprint: Fingerprint
    reader: str
    origin: str
    cases: Sequence[PreparedCase]
    summary: str | None

    @property
    def case_names(self) -> str:
        names = [case.key for case in self.cases if case.columns["state"] != State.ERROR]
        return digest(*names) if names else ""


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()


def fingerprint(bundle: Bundle) -> Fingerprint:
    files = dict(bundle.files)
    try:
        rulings = parse_rulings(files[RULINGS_FILE]) if RULINGS_FILE in files else []
        files.pop(RULINGS_FILE, None)
    except InputError:  # it stays among the files, and the result says what is wrong with it
        rulings = []
    manifest = {name: hashlib.sha256(data).hexdigest() for name, data in sorted(files.items())}
    # The main file's name is left out, so that "case (1).txt" is known for a copy.
    content = digest(manifest.get(bundle.main), [item for item in manifest.items() if item[0] != bundle.main])
    records = tuple(ruling.line for ruling in rulings)
    return Fingerprint(printable(bundle.name), content, manifest, records)


def in_order(records: Iterable[str]) -> tuple[str, ...]:
    """Each ruling once, oldest first: an old file, imported late, must not supersede a newer ruling."""
    return tuple(sorted(dict.fromkeys(records), key=_made_at))


def _made_at(record: str) -> float:
    return datetime.fromisoformat(json.loads(record)["time"]).timestamp()


def with_rulings(bundle: Bundle, records: Sequence[str]) -> Bundle:
    """The bundle under these rulings, unless its own cannot be read: that must stay an error."""
    if not records or RULINGS_FILE in fingerprint(bundle).manifest:
        return bundle
    return bundle.with_files({RULINGS_FILE: "".join(f"{record}\n" for record in records).encode()})


def prepare(checked: Checked, reader: str, origin: str | None = None) -> Prepared:
    """`reader` is the one that was asked for. `origin` says where the files came from, if not `source`."""
    bundle, marks = checked.bundle, fingerprint(checked.bundle)
    ruled: defaultdict[str, list[str]] = defaultdict(list)
    for record in marks.rulings:
        ruled[json.loads(record)["case"]].append(record)
    cases, seen = [], Counter[str]()
    for position, result in enumerate(checked.results):
        seen[result.case] += 1
        # A case that is named after its file or folder is also under the rulings of its former names.
        own = marks.rulings if result.case == bundle.name else ruled[result.case]
        columns = _columns(result, marks.name, in_roster=checked.summary is not None) | {
            "position": position,
            "seal": _seal(result, marks.content, own),
        }
        key = f"{result.case}#{seen[result.case]}"
        cases.append(PreparedCase(key, columns, json.dumps(result.to_json())))
    summary = json.dumps(checked.summary.row) if checked.summary else None
    return Prepared(bundle, marks, str(reader), printable(origin or bundle.source), cases, summary)


def _seal(result: Result, content: str, rulings: Sequence[str]) -> str:
    """What a sign-off binds to. Wording is left out, so that only a change of substance lapses it."""
    headline = money_text(result.outcome.headline.value) if result.outcome else None
    findings = [(finding.cause, money_text(finding.amount)) for finding in result.findings]
    return digest(content, rulings, result.case, result.status, result.verdict, headline, findings)


def state_of(result: Result) -> State:
    if result.outcome is None:
        return State.ERROR
    if result.questions:
        return State.QUESTION
    return State.DEPARTS if result.departs else State.CLEAN


def _party(result: Result) -> str:
    """Whose case this is, where its records say."""
    case = getattr(result.outcome, "case", None)
    terms = getattr(case, "terms", None)
    names = [getattr(terms, role, "") for role in ("producer", "elevator")]
    names += [getattr(case, "about", {}).get(role, "") for role in ("student", "institution")]
    return printable(" · ".join(name for name in names if name not in result.case))


def _remark(result: Result) -> str:
    if result.outcome is None:
        return next((str(each) for each in result.problems if each.severity is Severity.ERROR), "")
    if result.questions:
        return f"“{result.questions[0].about.notes[-1].text}”"
    reasons: list[Finding | Problem] = [*(result.findings if result.departs else ()), *result.problems]
    return reasons[0].message if reasons else ""


def _columns(result: Result, bundle_name: str, *, in_roster: bool) -> dict[str, Any]:
    headline, whose = result.outcome.headline if result.outcome else None, _party(result)
    name = printable(result.case)
    words = dict.fromkeys(
        [name, bundle_name, whose, result.verdict, *(each.cause for each in result.findings)]
    )
    return {
        "name": name,
        "procedure": result.procedure,
        "party": whose or (bundle_name if in_roster else ""),
        "verdict": result.verdict and str(result.verdict),
        "remark": printable(_remark(result))[:_SEARCH_CHARACTERS],
        "state": state_of(result).value,
        "questions": len(result.questions),
        "at_stake": min(int(money_text(result.at_stake or Decimal(0)).replace(".", "")), _MOST_CENTS),
        "figure": headline.id if headline else None,
        "amount": money_text(headline.value) if headline else None,
        "search": " ".join(filter(None, words)).casefold()[:_SEARCH_CHARACTERS],
    }
