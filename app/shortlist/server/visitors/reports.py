"""Applying reports: each id once, in one transaction, with the last choice winning."""

import re
import time
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BaseModel, Field, StrictBool, TypeAdapter, ValidationError
from sqlalchemy import Connection, Executable, bindparam, select, tuple_
from sqlalchemy.dialects import postgresql, sqlite

from shortlist.server.catalogue.jobs import SAFE_ID
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import choices, jobs, reports
from shortlist.server.visitors import profiles

Result = dict[str, Any]


class About(BaseModel):
    job: Annotated[str, Field(pattern=f"^{SAFE_ID.pattern}$")]


class VoteData(About):
    choice: Literal["yes", "no", "maybe"] | None


class AppliedData(About):
    applied: StrictBool


class Stamped(BaseModel):
    id: UUID
    owner: str
    at: Annotated[int, Field(ge=0, lt=2**53, strict=True)]


class Vote(Stamped):
    kind: Literal["vote"]
    data: VoteData

    @property
    def value(self) -> str | None:
        return self.data.choice


class Applied(Stamped):
    kind: Literal["applied"]
    data: AppliedData

    @property
    def value(self) -> str | None:
        return "yes" if self.data.applied else None


class View(Stamped):
    kind: Literal["view"]
    data: About

    @property
    def value(self) -> None:
        return None


Report = Annotated[Vote | Applied | View, Field(discriminator="kind")]

_REPORT: TypeAdapter[Report] = TypeAdapter(Report)
_EXISTING_JOBS = select(jobs.c.id).where(jobs.c.id.in_(bindparam("ids", expanding=True)))


def apply(database: Database, visitor_id: str, sent: Sequence[Any]) -> list[Result]:
    """One result for each report sent, in order. Whatever is `stored` is on disk."""
    parsed = [_parse(each) for each in sent]
    sound = [each for each in parsed if not isinstance(each, str)]
    with database.write() as connection:
        standing = {
            owner: _standing(connection, owner, visitor_id) for owner in {r.owner for r in sound}
        }
        existing = set(connection.scalars(_EXISTING_JOBS, {"ids": [r.data.job for r in sound]}))

        def objection(report: Report | str) -> Result | None:
            if isinstance(report, str):
                return _rejected(report)
            if report.data.job not in existing:
                return _rejected(f"There is no job {report.data.job}.")
            return standing[report.owner]

        accepted = [report for report in sound if not objection(report)]
        new = _store(connection, accepted) if accepted else set()

    results = []
    for each, report in zip(sent, parsed, strict=True):
        result = objection(report)
        if result is None and not isinstance(report, str):
            result = {"status": "stored" if str(report.id) in new else "duplicate"}
            new.discard(str(report.id))
        sent_id = each.get("id") if isinstance(each, dict) else None
        results.append({"id": sent_id if isinstance(sent_id, str) else None, **(result or {})})
    return results


def _parse(sent: Any) -> Report | str:
    """The report, or what is wrong with it."""
    try:
        return _REPORT.validate_python(sent)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:])) or "report"
        return f"{field}: {first['msg']}"


def _standing(connection: Connection, owner: str, visitor_id: str) -> Result | None:
    """Why this owner's reports cannot be taken from this visitor, if they cannot."""
    if not re.fullmatch("[0-9a-f]{32}", owner):
        return _rejected("The owner is not a visitor's id.")
    look_up = profiles.lock if owner == visitor_id else profiles.find
    if look_up(connection, owner) is None:
        return _rejected("The owner has deleted their data.")
    if owner != visitor_id:
        # Their cookie may only have been lost, so the report is worth keeping.
        return {"status": "retry", "reason": "The owner is not the visitor who sent this."}
    return None


def _rejected(reason: str) -> Result:
    return {"status": "rejected", "reason": reason}


def _store(connection: Connection, accepted: list[Report]) -> set[str]:
    """Keep the reports that are new, and return their ids."""
    received = time.time()
    rows = {
        str(report.id): {
            "owner": report.owner,
            "id": str(report.id),
            "kind": report.kind,
            "job": report.data.job,
            "value": report.value,
            "at": report.at,
            "received": received,
        }
        for report in reversed(accepted)  # So that the first with an id is the one kept.
    }
    record, choose = _statements(connection.dialect.name)
    new = set(connection.execute(record, list(rows.values())).scalars())
    chosen = [
        {"visitor": row["owner"], "report": id}
        | {k: row[k] for k in ("job", "kind", "value", "at")}
        for id, row in rows.items()
        if id in new and row["kind"] != "view"
    ]
    if chosen:
        connection.execute(choose, chosen)
    return new


@cache
def _statements(dialect: str) -> tuple[Executable, Executable]:
    insert = sqlite.insert if dialect == "sqlite" else postgresql.insert
    choice = insert(choices)
    theirs = choice.excluded
    return (
        insert(reports).on_conflict_do_nothing().returning(reports.c.id),
        choice.on_conflict_do_update(
            index_elements=["visitor", "job", "kind"],
            set_={"value": theirs.value, "at": theirs.at, "report": theirs.report},
            where=tuple_(theirs.at, theirs.report) > tuple_(choices.c.at, choices.c.report),
        ),
    )
