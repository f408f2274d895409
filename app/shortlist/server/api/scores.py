"""Polls for scores, held open where the page asks and the server has room."""

import asyncio
import logging
import re
from collections.abc import Sequence
from typing import Annotated

from fastapi import Header, Request, Response
from starlette.concurrency import run_in_threadpool

from shortlist.contract.limits import MAX_HOLD_SECONDS
from shortlist.contract.scores import Score, Scores
from shortlist.server.api.ids import Ids
from shortlist.server.api.routing import json_router
from shortlist.server.api.visit import CurrentVisit, Visit
from shortlist.server.catalogue import jobs
from shortlist.server.scoring import store
from shortlist.server.scoring.held_polls import HeldPoll
from shortlist.server.scoring.store import PENDING
from shortlist.server.storage.failures import UNAVAILABLE

NO_SUCH_JOB: Score = {"state": "failed", "reason": "There is no job with that id."}

log = logging.getLogger(__name__)
router = json_router("scores", prefix="/scores")


@router.get("")
async def poll(
    request: Request,
    response: Response,
    visit: CurrentVisit,
    ids: Ids,
    detail: bool = False,
    prefer: Annotated[str, Header(description="`wait=N` holds the poll up to N seconds.")] = "",
) -> Scores:
    """Start any that are not started. `detail` adds each ready score's breakdown."""
    loop = asyncio.get_running_loop()
    wait, resume = _preference(prefer, "wait"), _preference(prefer, "resume")
    until = loop.time() + min(MAX_HOLD_SECONDS, resume / 1000 if resume else wait)
    visit.usage.poll = "job" if detail else "list"
    with visit.site.scores.watch(visit.site.held_polls, visit.visitor.resume_key, ids) as held:
        scores = await run_in_threadpool(start_missing, visit, ids, detail)
        settled = [job for job, score in scores.items() if score["state"] != "pending"]
        # A settled score is news, unless this poll takes over from one that was held until now.
        no_news = not settled or (resume and len(settled) < len(ids))
        if held and wait and no_news and ids and len(scores) == len(ids):
            held.mark_settled(settled)
            with visit.usage.held(visit.site.clock):
                await _hold(request, held, until - loop.time())
            scores |= await run_in_threadpool(_look_up, visit, ids, detail)
            response.headers["Preference-Applied"] = f"wait={min(wait, MAX_HOLD_SECONDS)}"
    return {"scores": {job: scores.get(job, PENDING) for job in ids}}


@router.post("/retry")
def retry(visit: CurrentVisit, ids: Ids) -> Scores:
    """Start failed scores again."""
    store.forget_failures(visit.site.database, visit.visitor.resume_key, _well_formed(ids))
    scores = start_missing(visit, ids)
    return {"scores": {job: scores.get(job, PENDING) for job in ids}}


def start_missing(visit: Visit, ids: Sequence[str], detail: bool = False) -> dict[str, Score]:
    """The scores, once any new ones are queued. Those that the backlog or the disk has no room
    for are left out, and a later poll will start them."""
    site, visitor = visit.site, visit.visitor
    with site.database.read() as connection:
        scores = site.scores.look_up(
            connection, visitor.resume_key, _well_formed(ids), detail=detail
        )
        new = [job for job in ids if job not in scores]
        real = jobs.jobs_by_id(connection, new) if new else {}
        pending = [job for job, score in scores.items() if score["state"] == "pending"]
        shared = store.queued_by_others(connection, visitor, pending) if pending else ()
    scores |= {job: NO_SUCH_JOB for job in new if job not in real}
    wanted = [job for job in ids if job in real or job in shared]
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


def _look_up(visit: Visit, ids: Sequence[str], detail: bool) -> dict[str, Score]:
    with visit.site.database.read() as connection:
        key = visit.visitor.resume_key
        return visit.site.scores.look_up(connection, key, _well_formed(ids), detail=detail)


def _well_formed(ids: Sequence[str]) -> list[str]:
    return list(filter(jobs.SAFE_ID.fullmatch, ids))


def _preference(header: str, name: str) -> int:
    found = re.search(rf'(?:^|,)\s*{name}\s*=\s*"?([0-9]{{1,9}})', header, re.IGNORECASE)
    return int(found[1]) if found else 0


async def _hold(request: Request, held: HeldPoll, seconds: float) -> None:
    async def release_when_gone() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        held.release()

    watching = asyncio.create_task(release_when_gone())
    try:
        await asyncio.wait([held.done], timeout=max(0, seconds))
    finally:
        watching.cancel()
