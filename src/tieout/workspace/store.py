"""The workspace: adds bundles, and performs them again from their stored bytes."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from sqlalchemy import Connection, Engine, RowMapping, select

import tieout
from tieout.checking.pipeline import check_bundle
from tieout.checking.rulings import Ruling
from tieout.core.problems import InputError
from tieout.core.sources import Bundle
from tieout.reading.reader import DEFAULT_READER, Reader, make_reader
from tieout.reports.plain import printable
from tieout.workspace.database import Location, connect, describe, make_ready, writing
from tieout.workspace.errors import NO_SUCH_CASE, MissingError, OvertakenError
from tieout.workspace.performed import Memory, OpenCase, Performed
from tieout.workspace.prepared import Fingerprint, Prepared, fingerprint, prepare, with_rulings
from tieout.workspace.saving import Added, Outdated, clear_cases, find_earlier, save, stored_rulings
from tieout.workspace.tables import blobs, bundles, cases, results, versions


@dataclass(frozen=True, slots=True)
class Done:
    """A bundle that needs no checking, with the JSON lines stored for it."""

    bundle_id: str
    rows: Sequence[str]
    summary: str | None


class Workspace:
    """Safe to share between threads, and between processes that open the same database."""

    def __init__(
        self, engine: Engine, reader: str = DEFAULT_READER, readers: Callable[[str], Reader] = make_reader
    ) -> None:
        self.engine, self.reader = engine, str(reader)
        self._readers = cache(readers)
        self._memory = Memory()

    @classmethod
    def open(
        cls,
        location: Location = None,
        reader: str = DEFAULT_READER,
        readers: Callable[[str], Reader] = make_reader,
    ) -> Self:
        """Open a workspace, creating or migrating it if need be. Raises `InputError`."""
        engine = connect(location)
        make_ready(engine)
        return cls(engine, reader, readers)

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self.close()

    @property
    def place(self) -> str:
        return describe(self.engine)

    def reader_named(self, name: str) -> Reader:
        """A hosted model that read a case may not be set up here. The result then names the stand-in."""
        try:
            return self._readers(name)
        except InputError:
            return self._readers(DEFAULT_READER)

    def check(self, bundle: Bundle, reader: str | None = None, origin: str | None = None) -> Prepared:
        """Check a bundle without storing it."""
        reader = reader or self.reader
        return prepare(check_bundle(bundle, self.reader_named(reader)), reader, origin)

    def add(
        self, bundle: Bundle, author: str, *, reader: str | None = None, replacing: str | None = None
    ) -> Added:
        """Check a bundle and store it. `replacing` names a bundle that this is a new version of."""
        prepared = self.check(bundle, reader)
        if replacing is None:
            return self.store([prepared], author)[0]
        return self._store_as(replacing, prepared, author)

    def amend(self, bundle_id: str, files: Mapping[str, bytes], author: str) -> Added:
        """Put files in, each in place of any with its name. Someone else's, put in meanwhile, stay too."""
        while True:
            bundle = self.bundle(bundle_id)
            prepared = self.check(bundle.with_files(files))
            with suppress(OvertakenError):
                return self._store_as(bundle_id, prepared, author, over=fingerprint(bundle).content)

    def store(self, batch: Sequence[Prepared], author: str) -> list[Added]:
        """Store bundles in one transaction. Any that lack rulings held here are checked again first."""
        added: dict[int, Added] = {}
        waiting = dict(enumerate(batch))
        while waiting:
            with writing(self.engine) as connection:
                saved = {
                    place: save(connection, each, find_earlier(connection, each), author)
                    for place, each in waiting.items()
                }
            added |= {place: each for place, each in saved.items() if isinstance(each, Added)}
            waiting = {
                place: self.check(with_rulings(old.bundle, each.rulings), old.reader, old.origin)
                for place, each in saved.items()
                if isinstance(each, Outdated) and (old := waiting[place])
            }
        return [added[place] for place in range(len(batch))]

    def record(self, performed: Performed, ruling: Ruling) -> Added:
        """Append a ruling and store the result under it, both or neither."""
        before = performed.prepared
        bundle = with_rulings(before.bundle, [*before.fingerprint.rulings, ruling.line])
        after = self._perform(performed.id, bundle, before.reader, before.origin, performed)
        return self._store_as(performed.id, after.prepared, ruling.author, checked_again=True)

    def _store_as(
        self,
        bundle_id: str,
        prepared: Prepared,
        author: str,
        *,
        checked_again: bool = False,
        over: str | None = None,
    ) -> Added:
        """Whoever loses a race checks again under the winner's ruling too, so neither is lost.

        `over` is the hash of the files that this was made from, which must still be the current ones.
        """
        while True:
            with writing(self.engine) as connection:
                earlier = _bundle_row(connection, bundle_id)
                overtaken = (earlier.content, earlier.reader) != (
                    prepared.fingerprint.content,
                    prepared.reader,
                )
                if (checked_again and overtaken) or over not in (None, earlier.content):
                    raise OvertakenError
                saved = save(connection, prepared, earlier, author)
            if isinstance(saved, Added):
                return saved
            bundle = with_rulings(prepared.bundle, saved.rulings)
            prepared = self._perform(bundle_id, bundle, prepared.reader, prepared.origin).prepared

    def done(self, marks: Fingerprint, reader: str) -> Done | None:
        """What is stored for these files and rulings, if this reader and this tieout have checked them."""
        same = select(bundles.c.id, bundles.c.summary).where(
            bundles.c.content == marks.content,
            bundles.c.name == marks.name,
            bundles.c.reader == str(reader),
            bundles.c.checked_by == tieout.__version__,
            ~bundles.c.removed,
        )
        with self.engine.connect() as connection:
            row = connection.execute(same).first()
            if row is None or not set(marks.rulings) <= set(stored_rulings(connection, row.id)):
                return None
            lines = select(results.c.row).join(cases).where(cases.c.bundle_id == row.id)
            return Done(row.id, connection.scalars(lines.order_by(cases.c.position)).all(), row.summary)

    def has_replaced(self, bundle: Bundle) -> bool:
        """Whether these are an earlier version of files that have since been corrected here."""
        content = fingerprint(bundle).content
        held = (bundles.c.origin == printable(bundle.source)) & ~bundles.c.removed
        earlier = (versions.c.content == content) & (bundles.c.content != content)
        with self.engine.connect() as connection:
            return connection.scalar(select(bundles.c.id).join(versions).where(held, earlier)) is not None

    def bundle(self, bundle_id: str) -> Bundle:
        """The current files of a bundle, without its rulings."""
        with self.engine.connect() as connection:
            return _load(connection, _bundle_row(connection, bundle_id))

    def version(self, bundle_id: str, number: int) -> dict[str, bytes]:
        """The files of a bundle as they once were. Its first version is number 1."""
        query = select(versions.c.manifest).where(versions.c.bundle_id == bundle_id).order_by(versions.c.id)
        with self.engine.connect() as connection:
            _bundle_row(connection, bundle_id)
            manifests = connection.scalars(query).all()
            if not 1 <= number <= len(manifests):
                raise MissingError("This case has no such version.")
            return _files(connection, manifests[number - 1])

    def perform(self, bundle_id: str) -> Performed:
        """Check a stored bundle again. If this tieout finds otherwise, the stored result is corrected."""
        with self.engine.connect() as connection:
            row, rulings = _bundle_row(connection, bundle_id), stored_rulings(connection, bundle_id)
            if known := self._memory.recall(bundle_id, row.content, row.reader, rulings):
                return known
            bundle = with_rulings(_load(connection, row), rulings)
            stored = select(cases.c.seal).where(cases.c.bundle_id == bundle_id).order_by(cases.c.position)
            seals = list(connection.scalars(stored))
        performed = self._perform(bundle_id, bundle, row.reader, row.origin)
        moved = seals != [case.columns["seal"] for case in performed.prepared.cases]
        if moved or row.checked_by != tieout.__version__:
            self._store_as(bundle_id, performed.prepared, "tieout", checked_again=True)
        return performed

    def case(self, case_id: str) -> OpenCase:
        with self.engine.connect() as connection:
            row = connection.execute(
                select(cases.c.bundle_id, cases.c.seal).where(cases.c.id == case_id)
            ).first()
        if row is None:
            raise MissingError(NO_SUCH_CASE)
        opened = self.perform(row.bundle_id).open(case_id)
        if opened.seal != row.seal:  # what is remembered may predate another process's check
            self._memory.forget(row.bundle_id)
            opened = self.perform(row.bundle_id).open(case_id)
        return opened

    def remove(self, bundle_id: str) -> None:
        """Take a bundle off the worklist. Its files and history stay, and adding it again restores it."""
        with writing(self.engine) as connection:
            _bundle_row(connection, bundle_id)
            clear_cases(connection, bundle_id)
            connection.execute(bundles.update().where(bundles.c.id == bundle_id).values(removed=True))

    def _perform(
        self, bundle_id: str, bundle: Bundle, reader: str, origin: str, earlier: Performed | None = None
    ) -> Performed:
        each = earlier.reuse_for(bundle) if earlier else map
        checked = check_bundle(replace(bundle, source=origin), self.reader_named(reader), each)
        return self._memory.keep(Performed(bundle_id, checked, prepare(checked, reader, origin)))


def _bundle_row(connection: Connection, bundle_id: str) -> RowMapping:
    query = select(bundles).where(bundles.c.id == bundle_id, ~bundles.c.removed)
    if (row := connection.execute(query).mappings().first()) is None:
        raise MissingError("There are no such files on this board.")
    return row


def _files(connection: Connection, manifest: str) -> dict[str, bytes]:
    hashes: dict[str, str] = json.loads(manifest)
    stored = connection.execute(select(blobs).where(blobs.c.hash.in_(hashes.values())))
    data = {blob.hash: blob.data for blob in stored}
    return {name: data[mark] for name, mark in hashes.items()}


def _load(connection: Connection, row: RowMapping) -> Bundle:
    files = _files(connection, row.manifest)
    main = next((name for name in files if printable(name) == row.main), row.main)
    return Bundle(row["name"], row.origin, main, files)
