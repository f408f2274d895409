"""Polls for scores. Where the page asks and the server has room, a poll is held or streamed.

docs/protocol.md has the rules.
"""

import json
import logging
import time
from collections.abc import AsyncIterator, Collection, Sequence
from typing import Annotated

from fastapi import Depends, Header, Request, Response
from fastapi.responses import StreamingResponse
from starlette.concurrency import run_in_threadpool

from fewer.messages import STREAM
from shortlist.contract.limits import MAX_HOLD_SECONDS, MAX_STREAM_SECONDS
from shortlist.contract.scores import Score, Scores
from shortlist.server.api.holding import hold, preference
from shortlist.server.api.ids import Ids
from shortlist.server.api.routing import json_router
from shortlist.server.api.visit import CurrentVisit, Visit
from shortlist.server.catalogue import jobs
from shortlist.server.scoring import store
from shortlist.server.scoring.held_polls import HeldPoll
from shortlist.server.scoring.store import PENDING
from shortlist.server.storage.failures import UNAVAILABLE

NO_SUCH_JOB: Score = {"state": "failed", "reason": "There is no job with that id."}
KEEP_ALIVE_SECONDS = 20
# These ask nginx, and proxies that compress, to pass each line on as it comes.
UNBUFFERED = {"X-Accel-Buffering": "no", "Cache-Control": "no-store, no-transform"}

log = logging.getLogger(__name__)
router = json_router("scores", prefix="/scores")


async def _watch(visit: CurrentVisit, ids: Ids) -> AsyncIterator[HeldPoll | None]:
    """As a dependency, it starts before the scores are read and lasts until the reply has gone."""
    with visit.site.scores.watch(visit.site.held_polls, visit.visitor.resume_key, ids) as held:
        yield held


@router.get("", response_model=Scores, responses={200: {"content": {STREAM: {}}}})
async def poll(
    request: Request,
    response: Response,
    visit: CurrentVisit,
    ids: Ids,
    held: Annotated[HeldPoll | None, Depends(_watch)],
    detail: bool = False,
    prefer: Annotated[str, Header(description="`wait=N` holds the poll up to N seconds.")] = "",
) -> Scores | StreamingResponse:
    """Start any that are not started. `detail` adds each ready score's breakdown.

    With `Accept: application/x-ndjson`, a held poll is streamed: each line has the shape of a
    whole reply, and holds the scores that have just settled.
    """
    wait, resume = preference(prefer, "wait"), preference(prefer, "resume")
    streamed = STREAM in request.headers.get("accept", "").lower()
    longest = MAX_STREAM_SECONDS if streamed else MAX_HOLD_SECONDS
    until = time.monotonic() + min(longest, resume / 1000 if resume else wait)
    applied = {"Preference-Applied": f"wait={min(wait, longest)}"}
    visit.usage.poll = "job" if detail else "list"

    scores = await run_in_threadpool(start_missing, visit, ids, detail)
    settled = _settled(scores)
    # A settled score is overdue, unless this poll takes over from one that was held until now.
    # It is not streamed either, since a proxy may keep a stream back until its end.
    overdue = settled and not resume
    if held and wait and not overdue and len(settled) < len(scores) == len(ids):
        if streamed:
            lines = _lines(visit, held, scores, detail, until)
            return StreamingResponse(lines, headers=applied | UNBUFFERED, media_type=STREAM)
        held.mark_settled(settled)
        with visit.usage.held(visit.site.clock):
            await hold(request, held, until - time.monotonic())
        scores |= await run_in_threadpool(_look_up, visit, scores.keys() - settled.keys(), detail)
        response.headers.update(applied)
    return {"scores": {job: scores.get(job, PENDING) for job in ids}}


@router.post("/retry")
def retry(visit: CurrentVisit, ids: Ids) -> Scores:
    """Start failed scores again."""
    with visit.site.database.read() as connection:
        visible = jobs.jobs_by_id(connection, ids, visit.visitor.id)
    store.forget_failures(visit.site.database, visit.visitor.resume_key, visible)
    scores = start_missing(visit, ids)
    return {"scores": {job: scores.get(job, PENDING) for job in ids}}


def start_missing(visit: Visit, ids: Sequence[str], detail: bool = False) -> dict[str, Score]:
    """The scores, once any new ones are queued. Those that the backlog or the disk has no room
    for are left out, and a later poll will start them."""
    site, visitor = visit.site, visit.visitor
    with site.database.read() as connection:
        # Visitors without a résumé share their scores, but not the jobs that they have pasted.
        visible = jobs.jobs_by_id(connection, ids, visitor.id)
        scores = site.scores.look_up(connection, visitor.resume_key, visible, detail=detail)
        pending = [job for job, score in scores.items() if score["state"] == "pending"]
        shared = store.queued_by_others(connection, visitor, pending) if pending else ()
    scores |= {job: NO_SUCH_JOB for job in ids if job not in visible}
    wanted = [job for job in ids if job not in scores or job in shared]
    if not wanted:
        return scores
    try:
        queued = store.start(site.database, visitor, wanted, has_cookie=visit.has_cookie)
    except UNAVAILABLE as error:
        log.warning("Scores cannot be started just now: %s", error)
        return scores
    if queued:
        site.queue.call_worker()
        scores |= dict.fromkeys(queued, PENDING)
    return scores


def _look_up(visit: Visit, ids: Collection[str], detail: bool) -> dict[str, Score]:
    with visit.site.database.read() as connection:
        key = visit.visitor.resume_key
        return visit.site.scores.look_up(connection, key, ids, detail=detail)


def _settled(scores: dict[str, Score]) -> dict[str, Score]:
    return {job: score for job, score in scores.items() if score["state"] != "pending"}


async def _lines(
    visit: Visit, held: HeldPoll, scores: dict[str, Score], detail: bool, until: float
) -> AsyncIterator[str]:
    """The first line goes at once, even if it is empty: by it, the page knows that lines arrive."""
    settled = _settled(scores)
    yield _line(settled)
    pending, last = scores.keys() - settled.keys(), False
    while pending and not last:
        with visit.usage.held(visit.site.clock):
            announced = await held.wait_for_any(min(KEEP_ALIVE_SECONDS, until - time.monotonic()))
        last = held.released or time.monotonic() >= until
        # An announcement can be old or be missed. So the table decides, and is read at the end.
        due = pending if last else pending & announced
        try:
            settled = _settled(await run_in_threadpool(_look_up, visit, due, detail)) if due else {}
        except UNAVAILABLE:
            return  # It is too late for a 503. The next poll will get one.
        pending -= settled.keys()
        yield _line(settled)


def _line(settled: dict[str, Score]) -> str:
    reply: Scores = {"scores": settled}
    return json.dumps(reply, separators=(",", ":")) + "\n" if settled else "\n"
