"""Reports that are about no job. Each is split into settings, and the latest of each is kept."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from sqlalchemy import Connection, bindparam, select, tuple_

from shortlist.contract.preferences import SavedPreferences
from shortlist.screens.settings import NO_PREFERENCES
from shortlist.server.storage.database import upsert
from shortlist.server.storage.tables import visitor_settings

Data = Mapping[str, Any]

_ORDER = (visitor_settings.c.at, visitor_settings.c.report)
_OF_KIND = (
    select(*visitor_settings.c["data", "at"])
    .filter_by(visitor=bindparam("visitor"), kind=bindparam("kind"))
    .order_by(*_ORDER, visitor_settings.c.key)
)


class Setting(NamedTuple):
    data: Any
    at: int


def _digest(text: str) -> str:
    """PostgreSQL cannot index a long text, so a key holds its digest."""
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _by_query(data: Data) -> dict[str, Data]:
    return {_digest(data["query"]): data}


def _by_field(data: Data) -> dict[str, Data]:
    """Each field is a setting, and so is each item that is added to a list or removed from it."""
    found: dict[str, Data] = {}
    for change in ("remove", "add"):
        for field, names in data.get(change, {}).items():
            for name in names:
                found[f"{field} {_digest(name.lower())}"] = {change: {field: [name]}}
    return found | {name: {name: data[name]} for name in data if name not in ("remove", "add")}


# For each kind of report, what splits its data into settings, each under its key.
KINDS: dict[str, Callable[[Data], dict[str, Data]]] = {
    "facts": _by_field,
    "preferences": _by_field,
    "search": _by_query,
    "seen": _by_query,
}


def store(connection: Connection, visitor: str, reports: Sequence[Data]) -> None:
    rows = [
        {"visitor": visitor, "key": key, "data": data, "report": report["id"]}
        | {"kind": report["kind"], "at": report["at"]}
        for report in reports
        for key, data in KINDS[report["kind"]](report["data"]).items()
    ]
    row = upsert(connection, visitor_settings)
    theirs = row.excluded
    latest_wins = row.on_conflict_do_update(
        index_elements=["visitor", "kind", "key"],
        set_={"data": theirs.data, "at": theirs.at, "report": theirs.report},
        where=tuple_(theirs.at, theirs.report) > tuple_(*_ORDER),
    )
    if rows:
        connection.execute(latest_wins, rows)


def of_kind(connection: Connection, visitor: str, kind: str) -> list[Setting]:
    """Oldest first. Within one report, a whole list comes before the changes to its items."""
    rows = connection.execute(_OF_KIND, {"visitor": visitor, "kind": kind})
    return [Setting(row.data, row.at) for row in rows]


def preferences(connection: Connection, visitor: str) -> SavedPreferences:
    found = dict(NO_PREFERENCES)
    for data, at in of_kind(connection, visitor, "preferences"):
        found.update(data, at=at)
    return cast(SavedPreferences, found)


def export(connection: Connection, visitor: str) -> dict[str, list[dict[str, Any]]]:
    found = defaultdict(list)
    theirs = select(visitor_settings).filter_by(visitor=visitor).order_by(*_ORDER)
    for row in connection.execute(theirs):
        found[row.kind].append(row.data)
    if fields := found.get("preferences"):
        found["preferences"] = [{name: each[name] for each in fields for name in each}]
    return found
