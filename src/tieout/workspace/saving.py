"""Writes one prepared bundle, inside a transaction that the caller holds."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, RowMapping, bindparam, or_, select

import tieout
from tieout.checking.rulings import Ruling
from tieout.core.sources import CASE_FILE
from tieout.intake.bundles import RULINGS_FILE
from tieout.reports.plain import printable
from tieout.workspace.database import now
from tieout.workspace.prepared import Prepared, digest, in_order
from tieout.workspace.tables import blobs, bundles, cases, results, rulings, signoffs, versions

ID_LENGTH = 20

_CANDIDATES = (
    select(bundles)
    .where(or_(bundles.c.content == bindparam("content"), bundles.c.origin == bindparam("origin")))
    .order_by(bundles.c.id)
)
_KNOWN_BLOBS = select(blobs.c.hash).where(blobs.c.hash.in_(bindparam("hashes", expanding=True)))


class Change(StrEnum):
    NEW = "new"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


@dataclass(frozen=True, slots=True)
class Added:
    bundle_id: str
    name: str
    change: Change
    case_ids: Sequence[str]
    roster: bool


@dataclass(frozen=True, slots=True)
class Outdated:
    """Nothing was written: the bundle must first be checked under all of these rulings."""

    rulings: Sequence[str]


def stored_rulings(connection: Connection, bundle_id: str) -> tuple[str, ...]:
    query = select(rulings.c.record).where(rulings.c.bundle_id == bundle_id).order_by(rulings.c.id)
    # As this release writes them: a key that it drops or adds must not make one ruling look like two.
    return in_order(Ruling.from_json(json.loads(each)).line for each in connection.scalars(query))


def find_earlier(connection: Connection, prepared: Prepared) -> RowMapping | None:
    """The stored bundle that this is a copy of, or else a new version of."""
    marks = prepared.fingerprint
    found = connection.execute(_CANDIDATES, {"content": marks.content, "origin": prepared.origin})
    rows = found.mappings().all()
    copies = [row for row in rows if row.content == marks.content and _same_cases(row, prepared)]
    return next(iter(copies or [row for row in rows if _continues(row, prepared)]), None)


def _same_cases(row: RowMapping, prepared: Prepared) -> bool:
    return bool(row["name"] == prepared.fingerprint.name or "" != row.case_names == prepared.case_names)


def _continues(row: RowMapping, prepared: Prepared) -> bool:
    """Next season's folder may have this one's name, so a name alone never makes a new version."""
    if row.origin != prepared.origin:
        return False
    if row.id == _first_id(prepared):
        return True
    before, after = json.loads(row.manifest), prepared.fingerprint.manifest
    share_a_file = not set(before.values()).isdisjoint(after.values())
    if row.origin == CASE_FILE:  # files that came without their folder have no name at all
        return share_a_file and not row.case_names
    if not row.case_names:
        return True
    if len(before) == 1 or row.main != CASE_FILE:
        return prepared.case_names in ("", row.case_names)
    return share_a_file


def _first_id(prepared: Prepared) -> str:
    return digest(prepared.origin, prepared.fingerprint.content)[:ID_LENGTH]


def save(
    connection: Connection, prepared: Prepared, earlier: RowMapping | None, author: str
) -> Added | Outdated:
    marks = prepared.fingerprint
    bundle_id = earlier.id if earlier else _first_id(prepared)
    known = stored_rulings(connection, bundle_id) if earlier else ()
    merged = in_order([*known, *marks.rulings])
    if merged != marks.rulings and RULINGS_FILE not in marks.manifest:
        return Outdated(merged)
    new_files = earlier is None or earlier.content != marks.content
    _save_bundle(connection, prepared, bundle_id, earlier, new_files)
    if new_files:
        _save_files(connection, prepared, bundle_id, author)
    if fresh := [record for record in merged if record not in known]:
        made = [{"bundle_id": bundle_id, "record": record, "recorded_by": author} for record in fresh]
        connection.execute(rulings.insert(), made)
    ids = case_ids(bundle_id, prepared)
    changed = _save_cases(connection, prepared, bundle_id, ids, replacing=earlier is not None)
    change = Change.UPDATED if changed else Change.UNCHANGED
    change = change if earlier and not earlier.removed else Change.NEW
    return Added(bundle_id, marks.name, change, ids, prepared.summary is not None)


def case_ids(bundle_id: str, prepared: Prepared) -> list[str]:
    """A lone case shares its bundle's id, and so keeps it through a version that cannot be read."""
    if len(prepared.cases) == 1 and prepared.summary is None:
        return [bundle_id]
    return [digest(bundle_id, case.key)[:ID_LENGTH] for case in prepared.cases]


def _save_bundle(
    connection: Connection, prepared: Prepared, bundle_id: str, earlier: RowMapping | None, new_files: bool
) -> None:
    marks = prepared.fingerprint
    values: dict[str, Any] = {
        "case_names": prepared.case_names,
        "reader": prepared.reader,
        "checked_by": tieout.__version__,
        "summary": prepared.summary,
        "removed": False,
    }
    if new_files:
        values |= {"name": marks.name, **_files(prepared)}
    if earlier:
        connection.execute(bundles.update().where(bundles.c.id == bundle_id), values)
    else:
        connection.execute(bundles.insert(), {"id": bundle_id, "origin": prepared.origin, **values})


def _files(prepared: Prepared) -> dict[str, str]:
    marks = prepared.fingerprint
    return {
        "content": marks.content,
        "main": printable(prepared.bundle.main),
        "manifest": json.dumps(marks.manifest),
    }


def _save_files(connection: Connection, prepared: Prepared, bundle_id: str, author: str) -> None:
    by_hash = {mark: prepared.bundle.files[name] for name, mark in prepared.fingerprint.manifest.items()}
    missing = by_hash.keys() - set(connection.scalars(_KNOWN_BLOBS, {"hashes": list(by_hash)}))
    if missing:
        connection.execute(blobs.insert(), [{"hash": mark, "data": by_hash[mark]} for mark in missing])
    version = {"bundle_id": bundle_id, "author": author, "time": now(), **_files(prepared)}
    connection.execute(versions.insert(), version)


def _save_cases(
    connection: Connection, prepared: Prepared, bundle_id: str, ids: Sequence[str], *, replacing: bool
) -> bool:
    """Returns whether any case has changed in substance."""
    before: dict[str, str] = {}
    sealed: defaultdict[str, set[str]] = defaultdict(set)
    if replacing:
        for case in connection.execute(
            select(cases.c.id, cases.c.seal).where(cases.c.bundle_id == bundle_id)
        ):
            before[case.id] = case.seal
        for signoff in connection.execute(select(signoffs).where(signoffs.c.bundle_id == bundle_id)):
            sealed[signoff.case_id].add(signoff.seal)
        clear_cases(connection, bundle_id)
    listed, rows = [], []
    for case_id, each in zip(ids, prepared.cases, strict=True):
        signed = each.columns["seal"] in sealed[case_id]
        standing = {"signed": signed, "lapsed": bool(sealed[case_id]) and not signed}
        listed.append({"id": case_id, "bundle_id": bundle_id, **each.columns, **standing})
        rows.append({"case_id": case_id, "row": each.row})
    if listed:
        connection.execute(cases.insert(), listed)
        connection.execute(results.insert(), rows)
    return before != {each["id"]: each["seal"] for each in listed}


def clear_cases(connection: Connection, bundle_id: str) -> None:
    owned = cases.c.bundle_id == bundle_id
    connection.execute(results.delete().where(results.c.case_id.in_(select(cases.c.id).where(owned))))
    connection.execute(cases.delete().where(owned))
