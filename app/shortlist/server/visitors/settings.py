"""Reports that are about no job. For each kind and key, the latest report's data is kept."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, tuple_

from shortlist.server.storage.database import upsert
from shortlist.server.storage.tables import visitor_settings

# For each kind, the field of its data that tells one setting from another, or None if a visitor
# has just one.
KEYS: dict[str, str | None] = {"preferences": None, "search": "query", "seen": "query"}

_ORDER = (visitor_settings.c.at, visitor_settings.c.report)


class Setting(NamedTuple):
    data: Any
    at: int


def store(connection: Connection, visitor: str, reports: Sequence[Mapping[str, Any]]) -> None:
    row = upsert(connection, visitor_settings)
    theirs = row.excluded
    connection.execute(
        row.on_conflict_do_update(
            index_elements=["visitor", "kind", "key"],
            set_={"data": theirs.data, "at": theirs.at, "report": theirs.report},
            where=tuple_(theirs.at, theirs.report) > tuple_(*_ORDER),
        ),
        [
            {"visitor": visitor, "key": _key(report), "report": report["id"]}
            | {name: report[name] for name in ("kind", "data", "at")}
            for report in reports
        ],
    )


def of_kind(connection: Connection, visitor: str, kind: str) -> list[Setting]:
    """Oldest first."""
    theirs = select(visitor_settings).filter_by(visitor=visitor, kind=kind).order_by(*_ORDER)
    return [Setting(row.data, row.at) for row in connection.execute(theirs)]


def export(connection: Connection, visitor: str) -> dict[str, list[dict[str, Any]]]:
    found = defaultdict(list)
    theirs = select(visitor_settings).filter_by(visitor=visitor).order_by(*_ORDER)
    for row in connection.execute(theirs):
        found[row.kind].append(row.data)
    return found


def _key(report: Mapping[str, Any]) -> str:
    """A digest, since PostgreSQL cannot index a long text."""
    field = KEYS[report["kind"]]
    return hashlib.sha256(report["data"][field].encode()).hexdigest()[:32] if field else ""
