"""Lists that a worker puts in order. Asking for one starts its ranking, and is also its poll."""

import logging
from collections.abc import Callable
from typing import TypeVar

from fastapi import Request, Response
from sqlalchemy import Connection
from starlette.concurrency import run_in_threadpool

from shortlist.contract.limits import MAX_HOLD_SECONDS
from shortlist.server.api.holding import hold, preference
from shortlist.server.api.visit import Visit
from shortlist.server.ranking import store
from shortlist.server.ranking.lists import JobList
from shortlist.server.ranking.results import Standing, standing
from shortlist.server.storage.failures import UNAVAILABLE

Reply = TypeVar("Reply")

log = logging.getLogger(__name__)


async def answer(
    request: Request,
    response: Response,
    visit: Visit,
    wanted: JobList,
    reply: Callable[[Connection, Standing], Reply],
) -> Reply:
    """The reply for the list as it stands. With `Prefer: wait`, it waits to be ranked first."""

    def read() -> tuple[Reply, bool]:
        with visit.site.database.read() as connection:
            found = standing(connection, visit.visitor, wanted)
            body = reply(connection, found)
        if found.to_ask_for:
            _ask(visit, found.to_ask_for, wanted)
        return body, found.state["ranked"]

    wait = min(preference(request.headers.get("prefer", ""), "wait"), MAX_HOLD_SECONDS)
    if not wait:
        return (await run_in_threadpool(read))[0]
    with visit.site.held_polls.hold(visit.visitor.resume_key, [wanted.key]) as held:
        body, ranked = await run_in_threadpool(read)
        if ranked or not held:
            return body
        with visit.usage.held(visit.site.clock):
            await hold(request, held, wait)
    response.headers["Preference-Applied"] = f"wait={wait}"
    return (await run_in_threadpool(read))[0]


def _ask(visit: Visit, owner: store.Owner, wanted: JobList) -> None:
    try:
        if store.ask(visit.site.database, owner, wanted):
            visit.site.queue.call_worker()
    except UNAVAILABLE as error:
        log.warning("A ranking cannot be started just now: %s", error)
