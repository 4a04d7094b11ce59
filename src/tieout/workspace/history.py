"""Everything that has happened to a case, in order."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Engine, select

from tieout.workspace.answers import is_superseded
from tieout.workspace.performed import OpenCase
from tieout.workspace.signing import signoffs_of
from tieout.workspace.tables import rulings, versions


@dataclass(frozen=True, slots=True)
class Event:
    time: datetime
    author: str
    action: str
    remark: str = ""
    overtaken: str = ""  # why it no longer stands
    version: int | None = None  # the number of the files that it brought, if others have replaced them


def history(engine: Engine, case: OpenCase) -> list[Event]:
    """Newest first."""
    query = select(versions.c.author, versions.c.time).where(versions.c.bundle_id == case.performed.id)
    with engine.connect() as connection:
        added = connection.execute(query.order_by(versions.c.id)).all()
        made = select(rulings.c.record, rulings.c.recorded_by).where(rulings.c.bundle_id == case.performed.id)
        recorders = {row.record: row.recorded_by for row in connection.execute(made)}
    events = [
        Event(
            datetime.fromisoformat(time),
            author,
            "added the files" if number == 1 else "replaced the files",
            version=number if number < len(added) else None,
        )
        for number, (author, time) in enumerate(added, 1)
    ]
    own = case.rulings
    for ruling in own:
        choice = ruling.candidate.label if ruling.candidate else "Changes nothing"
        action = f"{'entered' if ruling.entered else 'ruled'}: {choice}"
        # A file can name any author, so the history also says who brought it in.
        if (recorder := recorders.get(ruling.line, ruling.author)) != ruling.author:
            action += f" (imported by {recorder})"
        overtaken = "Superseded" if is_superseded(ruling, own) else ""
        events.append(Event(ruling.time.astimezone(UTC), ruling.author, action, ruling.reason, overtaken))
    for each in signoffs_of(engine, case.id):
        overtaken = "" if each.seal == case.seal else "Lapsed"
        events.append(
            Event(datetime.fromisoformat(each.time), each.author, "signed off", each.note, overtaken)
        )
    return sorted(events, key=lambda event: event.time)[::-1]
