"""The scores table, which is the truth about what has been and must be computed.

A row is made once, as `pending`. A worker leases it, and settles it as `ready` or `failed`. If
the worker dies its lease runs out, and the row can be leased again.

Rows are served by `turn`. A visitor's new rows take turns after their own others, starting from
the turn now being served, so visitors alternate however much any one has asked for. A row that two
visitors want, as they can with the sample résumé, has the earlier of their turns.

A request without a cookie may be a person's first, whose scores should start at once, or one of a
crawler's thousands. Its rows have no asker. They take turns like any others until the next such
request, which defers them behind everyone's, newest first; only so many are kept there. A person's
page polls with its new cookie, and so claims its rows wherever they are. A crawler never does.
"""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Update,
    bindparam,
    delete,
    func,
    select,
    update,
)

from shortlist.contract.scores import Score
from shortlist.contract.visitors import ExportedScore
from shortlist.server.storage.announcements import announce
from shortlist.server.storage.database import Database, upsert
from shortlist.server.storage.tables import scores
from shortlist.server.telemetry.figures import add_waits
from shortlist.server.visitors import profiles
from shortlist.server.visitors.profiles import Visitor

BACKLOG = 20_000
VISITOR_BACKLOG = 200
MAX_DEFERRED = 200
# Deferred rows' turns lie above this, where no other turn ever reaches.
DEFERRED = 1e12
LEASE_SECONDS = 10
JOBS_PER_LEASE = 4
# A score that has outlived this many workers may be what kills them.
MAX_ATTEMPTS = 3

PENDING: Score = {"state": "pending"}
FAILED: Score = {"state": "failed"}

_IS_PENDING = scores.c.state == "pending"
_FREE = _IS_PENDING & (scores.c.lease < bindparam("now"))
_ASKED_FOR = (scores.c.resume_key == bindparam("key")) & scores.c.job.in_(
    bindparam("ids", expanding=True)
)
_BRIEF = select(*scores.c["job", "state", "score", "blockers", "reason"]).where(_ASKED_FOR)
_DETAILED = _BRIEF.add_columns(scores.c.breakdown)
_THEIRS = scores.c.asker == bindparam("visitor")
_SHARED = scores.c.resume_key == profiles.SAMPLE_KEY
_UNCLAIMED = scores.c.asker.is_(None)
_IS_DEFERRED = scores.c.turn > DEFERRED
_OTHERS = select(scores.c.job).where(_ASKED_FOR, _FREE, _UNCLAIMED | ~_THEIRS)
_QUEUE = select(
    func.count(),
    func.min(scores.c.turn).filter(~_IS_DEFERRED),
    func.count().filter(_THEIRS),
    func.max(scores.c.turn).filter(_THEIRS),
).where(_IS_PENDING)


@dataclass(frozen=True)
class Lease:
    worker: str
    resume_key: str
    attempts: dict[str, int]
    """By job, counting this one."""


def look_up(
    connection: Connection, resume_key: str, ids: Collection[str], *, detail: bool = False
) -> dict[str, Score]:
    """The scores that have been started, as the API shows them."""
    rows = connection.execute(
        _DETAILED if detail else _BRIEF, {"key": resume_key, "ids": list(ids)}
    )
    return {
        row["job"]: cast(Score, {k: v for k, v in row.items() if k != "job" and v is not None})
        for row in rows.mappings()
    }


def export(connection: Connection, resume_key: str) -> dict[str, ExportedScore]:
    ready = select(scores).filter_by(resume_key=resume_key, state="ready")
    return {r.job: {"score": r.score, "breakdown": r.breakdown} for r in connection.execute(ready)}


def queued_by_others(connection: Connection, visitor: Visitor, ids: Collection[str]) -> set[str]:
    """Those of these jobs whose scores wait in a turn that is not this visitor's."""
    asked = {"key": visitor.resume_key, "ids": list(ids), "visitor": visitor.id}
    return set(connection.scalars(_OTHERS, asked | {"now": time.time()}))


def start(
    database: Database, visitor: Visitor, ids: Sequence[str], *, has_cookie: bool = True
) -> list[str]:
    """Give turns to as many of these jobs as the backlog has room for; return those."""
    asker = visitor.id if has_cookie else None
    with database.write() as connection:
        if profiles.lock(connection, visitor.id) != visitor:
            return []  # Their résumé has just changed, or gone.
        total, serving, theirs, their_last = connection.execute(
            _QUEUE, {"visitor": visitor.id}
        ).one()
        admitted = list(ids[: max(0, min(BACKLOG - total, VISITOR_BACKLOG - theirs))])
        if not admitted:
            return []
        first_turn = (their_last or serving or 0) + 1
        row = {"resume_key": visitor.resume_key, "state": "pending", "asker": asker}
        rest = {"asked": time.time(), "lease": 0, "attempts": 0}
        turns = {job: first_turn + n for n, job in enumerate(admitted)}
        # Inserted in one order by everyone, or two sharers of the sample résumé could deadlock.
        rows = [row | rest | {"job": job, "turn": turns[job]} for job in sorted(turns)]
        connection.execute(upsert(connection, scores).on_conflict_do_nothing(), rows)
        if not visitor.has_resume:
            _claim(connection, asker, turns)
        if not has_cookie:
            _defer_unclaimed(connection, but=admitted)
        return admitted


def _claim(connection: Connection, asker: str | None, turns: Mapping[str, float]) -> None:
    """Bring forward the rows that were there already, and give an asker to those without."""
    for row in connection.execute(_shared(scores.c.job.in_(turns))).all():
        claimed = {"asker": row.asker or asker, "turn": min(row.turn, turns[row.job])}
        if claimed != {"asker": row.asker, "turn": row.turn}:
            connection.execute(update(scores).where(_SHARED).filter_by(job=row.job).values(claimed))


def _defer_unclaimed(connection: Connection, but: Collection[str]) -> None:
    def among(rows: Select[*tuple[Any, ...]]) -> ColumnElement[bool]:
        return _SHARED & scores.c.job.in_(connection.scalars(rows).all())

    earlier = _shared(_UNCLAIMED, ~_IS_DEFERRED, scores.c.job.not_in(but))
    connection.execute(update(scores).where(among(earlier)).values(turn=2 * DEFERRED - time.time()))
    surplus = _shared(_UNCLAIMED, _IS_DEFERRED).order_by(scores.c.turn).offset(MAX_DEFERRED)
    connection.execute(delete(scores).where(among(surplus)))


def _shared(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    """The sample résumé's waiting rows, locked. To wait for one in use could deadlock."""
    rows = select(scores.c.job, scores.c.asker, scores.c.turn).where(_SHARED, _FREE, *conditions)
    return rows.with_for_update(skip_locked=True).params(now=time.time())


def forget_failures(database: Database, resume_key: str, ids: Collection[str]) -> None:
    """Let these be started again."""
    failed = delete(scores).where(_ASKED_FOR, scores.c.state == "failed")
    with database.write() as connection:
        connection.execute(failed, {"key": resume_key, "ids": list(ids)})


def has_work(connection: Connection) -> bool:
    return bool(connection.scalar(select(scores.c.job).where(_FREE).limit(1), {"now": time.time()}))


def lease(database: Database, worker: str) -> Lease | None:
    """The row whose turn it is, with the next few for the same résumé."""
    now = time.time()
    free = select(scores.c.resume_key, scores.c.job).where(_FREE).order_by(scores.c.turn)
    free = free.with_for_update(skip_locked=True).params(now=now)
    with database.write() as connection:
        first = connection.execute(free.limit(1)).first()
        if first is None:
            return None
        same_resume = scores.c.resume_key == first.resume_key
        ids = [row.job for row in connection.execute(free.where(same_resume).limit(JOBS_PER_LEASE))]
        taken = connection.execute(
            update(scores)
            .where(same_resume, scores.c.job.in_(ids))
            .values(worker=worker, lease=now + LEASE_SECONDS, attempts=scores.c.attempts + 1)
            .returning(scores.c.job, scores.c.attempts)
        )
        return Lease(worker, first.resume_key, {row.job: row.attempts for row in taken})


def renew(database: Database, held: Lease) -> None:
    with database.write() as connection:
        connection.execute(_leased(held, held.attempts).values(lease=time.time() + LEASE_SECONDS))


def settle(connection: Connection, held: Lease, outcomes: Mapping[str, Score]) -> None:
    """Record outcomes. One whose row has been deleted or leased anew meanwhile changes nothing."""
    add_waits(connection, held.resume_key, list(outcomes), held.worker)
    settled = []
    for job, outcome in outcomes.items():
        change = _leased(held, [job]).values(asker=None, worker=None, **outcome)
        if connection.execute(change).rowcount:
            settled.append(job)
    if settled:  # Otherwise the résumé may have been deleted, and its key must not be kept.
        announce(connection, " ".join([held.resume_key, *settled]))


def _leased(held: Lease, ids: Collection[str]) -> Update:
    return update(scores).where(
        scores.c.resume_key == held.resume_key,
        scores.c.job.in_(ids),
        scores.c.worker == held.worker,
    )
