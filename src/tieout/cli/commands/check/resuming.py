"""`--workspace`: stores results as they come, and takes from the store those that it already holds."""

import json
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from tieout.checking.batch import Batch
from tieout.checking.items import Item
from tieout.checking.results import Checked, Status
from tieout.cli.commands.check.progress import Progress
from tieout.cli.commands.check.storable import Storable, storable
from tieout.core.problems import InputError, error
from tieout.core.sources import Bundle
from tieout.reports.plain import printable
from tieout.reports.rendering import AsTable, Rendered, from_rows
from tieout.workspace.prepared import fingerprint
from tieout.workspace.saving import Change
from tieout.workspace.store import Workspace

_AUTHOR = "tieout check"
# Results wait to be stored together, since a transaction costs far more than a case.
_MOST_WAITING, _LONGEST_WAIT = 200, 0.5


def run_into(
    place: str,
    batch: Batch,
    render: Callable[[Checked], Rendered],
    progress: Progress,
    *,
    jobs: int | None,
    scheduler: str | None,
) -> Generator[Rendered, None, None]:
    """A result is stored before it is given, so whatever has been written out need not be done again."""
    reader = batch.reader.name
    with Workspace.open(place, reader, lambda _: batch.reader) as workspace:
        store = _Store(workspace, as_table=isinstance(render, AsTable))
        items = map(store.recall, batch.items())
        finish = partial(storable, render, reader)
        results = batch.run(finish, jobs=jobs, scheduler=scheduler, items=items, read_ahead=False)
        try:
            with closing(results):
                for group in _grouped(results):
                    yield from store.save(group)
        except DBAPIError as failure:
            raise InputError(error(f"the workspace failed: {failure.orig}", workspace.place)) from None
        progress.say(
            f"{workspace.place}: {store.saved:,} checked and stored, {store.recalled:,} already there"
        )


class _Store:
    def __init__(self, workspace: Workspace, *, as_table: bool) -> None:
        self._workspace, self._as_table = workspace, as_table
        self.saved = self.recalled = 0

    def recall(self, item: Item[Storable[Rendered]]) -> Item[Storable[Rendered]]:
        if item.problems or (stored := self._stored(item.bundle)) is None:
            return item
        self.recalled += 1
        return Item(replace(item.bundle, files={}), known=(stored, None))

    def save(self, group: Sequence[Storable[Rendered]]) -> Iterator[Rendered]:
        fresh = [
            replace(prepared, origin=printable(str(Path(prepared.bundle.source).absolute())))
            for _, prepared in group
            if prepared
        ]
        added = iter(self._workspace.store(fresh, _AUTHOR))
        self.saved += len(fresh)
        for rendered, prepared in group:
            if prepared and next(added).change is not Change.NEW:
                # Rulings that were made on the board may have changed the answer.
                yield self._stored(prepared.bundle, unless=[case.row for case in prepared.cases]) or rendered
            else:
                yield rendered

    def _stored(self, bundle: Bundle, unless: Sequence[str] = ()) -> Rendered | None:
        """None too where a new try could do better: nothing could be checked, or another reader stood in."""
        reader = self._workspace.reader
        done = self._workspace.done(fingerprint(bundle), reader)
        if done is None or done.rows == unless:
            return None
        rows = [json.loads(row) for row in done.rows]
        if all(row["status"] == Status.ERROR for row in rows) or any(row["reader"] != reader for row in rows):
            return None
        summary = json.loads(done.summary) if done.summary else None
        return from_rows(bundle.source, rows, summary, as_table=self._as_table)


def _grouped(results: Iterator[Storable[Rendered]]) -> Iterator[list[Storable[Rendered]]]:
    group, since = [], time.monotonic()
    for result in results:
        group.append(result)
        if len(group) == _MOST_WAITING or time.monotonic() - since > _LONGEST_WAIT:
            yield group
            group, since = [], time.monotonic()
    yield group
