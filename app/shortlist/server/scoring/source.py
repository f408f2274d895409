"""Where the API gets scores. The dev server passes in a source that makes them slow or fail."""

import threading
from collections.abc import Collection
from contextlib import AbstractContextManager

import numpy as np
from cachetools import LRUCache
from sqlalchemy import Connection

from shortlist.contract.scores import Score
from shortlist.server.catalogue import prepared
from shortlist.server.catalogue.prepared import Prepared
from shortlist.server.matching.explanation import explain
from shortlist.server.matching.records import JOB, PreparedPerson
from shortlist.server.scoring import people
from shortlist.server.scoring.held_polls import HeldPoll, HeldPolls
from shortlist.server.visitors.profiles import Visitor

PENDING: Score = {"state": "pending"}
FAILED: Score = {"state": "failed"}

_kept: LRUCache[tuple[PreparedPerson, Prepared, bool], Score] = LRUCache(5000)
_lock = threading.Lock()


class ScoreSource:
    def look_up(
        self,
        connection: Connection,
        visitor: Visitor,
        ids: Collection[str],
        *,
        detail: bool = False,
    ) -> dict[str, Score]:
        """The scores that are ready or have failed. The visitor must be allowed to see the jobs."""
        person = people.look_up(connection, visitor) if ids else "pending"
        if isinstance(person, str):
            return dict.fromkeys(ids, FAILED) if person == "failed" else {}
        jobs = prepared.look_up(connection, ids)
        ready = {id: job for id, job in jobs.items() if job}
        explained = _explained(person, ready.values(), detail)
        return dict.fromkeys(jobs, FAILED) | {id: explained[job] for id, job in ready.items()}

    def watch(
        self, polls: HeldPolls, visitor: Visitor, ids: Collection[str]
    ) -> AbstractContextManager[HeldPoll | None]:
        """Hold a poll that is woken whenever `look_up` may find more of these scores."""
        return polls.hold([visitor.profile_key, *ids])


def _explained(
    person: PreparedPerson, jobs: Collection[Prepared], detail: bool
) -> dict[Prepared, Score]:
    """The latest are kept: a person meets the same jobs again, and newcomers share a person."""
    with _lock:
        found = {job: score for job in jobs if (score := _kept.get((person, job, detail)))}
    if new := [job for job in jobs if job not in found]:
        records = np.frombuffer(b"".join(job.record for job in new), JOB)
        scores = explain(person, records, [job.facts for job in new], detail)
        found.update(zip(new, scores, strict=True))
        with _lock:
            _kept.update(((person, job, detail), found[job]) for job in new)
    return found
