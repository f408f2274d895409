"""Holding a request open, as its `Prefer` header asks."""

import asyncio
import re

from fastapi import Request

from shortlist.server.scoring.held_polls import HeldPoll


def preference(header: str, name: str) -> int:
    """The number that a `Prefer` header gives for `name`, or 0."""
    found = re.search(rf'(?:^|,)\s*{name}\s*=\s*"?([0-9]{{1,9}})', header, re.IGNORECASE)
    return int(found[1]) if found else 0


async def hold(request: Request, held: HeldPoll, seconds: float) -> None:
    """Wait until all that `held` waits for has settled, the time is up or the client has gone."""

    async def release_when_gone() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        held.release()

    watching = asyncio.create_task(release_when_gone())
    try:
        await held.wait_for_all(seconds)
    finally:
        watching.cancel()
