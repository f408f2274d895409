"""Applying reports: each id once, in one transaction, with the last choice winning."""

import re
import time
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError
from sqlalchemy import Connection, Executable, bindparam, select, tuple_
from sqlalchemy.dialects import postgresql, sqlite

from shortlist.contract.reports import Outcome, Report, Result
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import choices, jobs, reports
from shortlist.server.visitors import profiles

_REPORT: TypeAdapter[Report] = TypeAdapter(Annotated[Report, Field(discriminator="kind")])
_EXISTING_JOBS = select(jobs.c.id).where(jobs.c.id.in_(bindparam("ids", expanding=True)))


def apply(database: Database, visitor_id: str, sent: Sequence[Any]) -> list[Result]:
    """One result for each report sent, in order. Whatever is `stored` is on disk."""
    parsed = [_parse(each) for each in sent]
    valid = [each for each in parsed if not isinstance(each, str)]
    with database.write() as connection:
        owners = {report["owner"] for report in valid}
        refusals = {owner: _check_owner(connection, owner, visitor_id) for owner in owners}
        named = [report["data"]["job"] for report in valid]
        existing = set(connection.scalars(_EXISTING_JOBS, {"ids": named}))

        def refusal(report: Report) -> Outcome | None:
            if (job := report["data"]["job"]) not in existing:
                return _rejected(f"There is no job {job}.")
            return refusals[report["owner"]]

        accepted = [report for report in valid if not refusal(report)]
        new = _store(connection, accepted) if accepted else set()

    def outcome(report: Report | str) -> Outcome:
        if isinstance(report, str):
            return _rejected(report)
        if refused := refusal(report):
            return refused
        if report["id"] not in new:
            return {"status": "duplicate"}
        new.remove(report["id"])
        return {"status": "stored"}

    return [
        {"id": _id_as_sent(each), **outcome(report)}
        for each, report in zip(sent, parsed, strict=True)
    ]


def _id_as_sent(sent: Any) -> str | None:
    id = sent.get("id") if isinstance(sent, dict) else None
    return id if isinstance(id, str) else None


def _parse(sent: Any) -> Report | str:
    """The report, or what is wrong with it."""
    try:
        return _REPORT.validate_python(sent)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][1:])) or "report"
        return f"{field}: {first['msg']}"


def _check_owner(connection: Connection, owner: str, visitor_id: str) -> Outcome | None:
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


def _rejected(reason: str) -> Outcome:
    return {"status": "rejected", "reason": reason}


def _value(report: Report) -> str | None:
    """What the report sets its job's choice of that kind to."""
    if report["kind"] == "vote":
        return report["data"]["choice"]
    if report["kind"] == "applied":
        return "yes" if report["data"]["applied"] else None
    return None


def _store(connection: Connection, accepted: list[Report]) -> set[str]:
    """Keep the reports that are new, and return their ids."""
    received = time.time()
    rows = {
        report["id"]: {
            "owner": report["owner"],
            "id": report["id"],
            "kind": report["kind"],
            "job": report["data"]["job"],
            "value": _value(report),
            "at": report["at"],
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
