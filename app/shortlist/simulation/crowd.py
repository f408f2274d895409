"""Many simulated visitors at once, against a server on this machine."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from random import Random
from typing import Any
from urllib.parse import urlsplit

import aiohttp

from shortlist.simulation.seeker import Report, Seeker
from shortlist.simulation.tab import Tab

MARK = {"Shortlist-Simulated": "1"}


class NoSite(Exception):
    """There is no site at the URL that simulated visitors may be sent to."""


@dataclass(frozen=True)
class Outcome:
    """What one visitor did. The `id` is empty if the server never answered them."""

    id: str
    cookie: str
    """As a Cookie header has it."""
    reports: list[Report]
    unsent: list[Report]
    """Those of `reports` that the server had not answered for by the end."""
    scores: dict[str, dict[str, Any]]
    """By job, each as it was last seen."""
    requests: int


async def simulate(
    url: str,
    visitors: int,
    seconds: float,
    *,
    seed: int = 0,
    speed: float = 1,
    resumes: float = 0.1,
    drain: float = 60,
) -> list[Outcome]:
    """Visit for `seconds`, then wait up to `drain` more for the last reports and scores.

    Both are real seconds; the visitors' own clocks run `speed` times as fast. The share
    `resumes` of them save a résumé, and so need scores of their own.
    """
    async with aiohttp.ClientSession(
        _loopback_origin(url),
        headers=MARK,
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
    ) as http:
        await _check_health(http, url)
        tabs = [Tab(http, speed) for _ in range(visitors)]
        seekers = [
            Seeker(tab, Random(f"{seed}:{n}"), own_resume=n < resumes * visitors)
            for n, tab in enumerate(tabs)
        ]

        def drained() -> bool:
            for seeker in seekers:
                seeker.finish()  # Again each time, since a poll can stall.
            return all(seeker.settled for seeker in seekers)

        try:
            for seeker in seekers:
                seeker.start()
            await asyncio.sleep(seconds)
            await _until(drained, drain)
        finally:
            await asyncio.gather(*(tab.close() for tab in tabs))
    if errors := [error for tab in tabs for error in tab.errors]:
        raise ExceptionGroup("The client raised.", errors)
    return [
        Outcome(seeker.id, tab.cookie, seeker.reports, seeker.unsent, seeker.scores, tab.requests)
        for seeker, tab in zip(seekers, tabs, strict=True)
    ]


def _loopback_origin(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url if "//" in url else "http://" + url)
        host = parts.hostname or ""
        if parts.scheme in ("http", "https") and (
            host == "localhost" or ip_address(host).is_loopback
        ):
            name = f"[{host}]" if ":" in host else host
            return f"{parts.scheme}://{name}" + (f":{parts.port}" if parts.port else "")
    raise NoSite(f"{url} is not an address on this machine, such as http://127.0.0.1:8000.")


async def _check_health(http: aiohttp.ClientSession, url: str) -> None:
    try:
        async with asyncio.timeout(10), http.get("/healthz", allow_redirects=False) as reply:
            if reply.status != 200:
                raise NoSite(f"{url} answered {reply.status} at /healthz. Is it Shortlist?")
    except (aiohttp.ClientError, OSError) as error:
        raise NoSite(f"Nothing answers at {url}. Start `shortlist serve` first.") from error


async def _until(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        await asyncio.sleep(0.2)
