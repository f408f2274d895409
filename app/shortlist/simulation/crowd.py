"""Many simulated visitors at once, against a server on this machine."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address
from random import Random
from urllib.parse import urlsplit

import httpx

from shortlist.simulation.seeker import Report, Seeker
from shortlist.simulation.tab import Tab, http_client

SIMULATED_HEADER = {"Shortlist-Simulated": "1"}
# Were all to leave at once, those with reports in hand would queue for the database, and an
# experiment would charge that wait to buffering.
LEAVING_GAP = 0.04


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
    scores: Mapping[str, Mapping[str, object]]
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
    """Visit for `seconds`; then leave one by one, waiting up to `drain` for reports and scores.

    Both are real seconds; the visitors' own clocks run `speed` times as fast. The share
    `resumes` of them save a résumé, and so need scores of their own.
    """
    origin = _loopback_origin(url)
    await _check_health(origin)
    tabs = [Tab(origin, SIMULATED_HEADER, speed) for _ in range(visitors)]
    seekers = [
        Seeker(tab, Random(f"{seed}:{n}"), own_resume=n < resumes * visitors)
        for n, tab in enumerate(tabs)
    ]
    try:
        await asyncio.gather(
            *(_stay(each, seconds + n * LEAVING_GAP, drain) for n, each in enumerate(seekers))
        )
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


async def _check_health(url: str) -> None:
    try:
        async with http_client(url, SIMULATED_HEADER) as http:
            reply = await http.get("/healthz", timeout=10)
    except httpx.RequestError as error:
        raise NoSite(f"Nothing answers at {url}. Start `shortlist serve` first.") from error
    if reply.status_code != 200:
        raise NoSite(f"{url} answered {reply.status_code} at /healthz. Is it Shortlist?")


async def _stay(seeker: Seeker, seconds: float, drain: float) -> None:
    seeker.start()
    await asyncio.sleep(seconds)
    deadline = time.monotonic() + drain
    seeker.finish()
    while not seeker.settled and time.monotonic() < deadline:
        await asyncio.sleep(0.2)
        seeker.finish()  # Again, since a poll can stall.
