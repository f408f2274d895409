"""Whether a thousand held polls slow down a search on the same server process."""

import asyncio
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from itertools import cycle
from multiprocessing import get_context
from random import Random
from statistics import median, quantiles
from typing import Any

from bench import polling
from bench.page import Section, Target, table
from bench.sites import JOBS, Line, data_folder, job_ids, newcomer, server_on
from fewer import Request, Response, every
from fewer.poller import with_ids
from shortlist.contract.limits import MAX_HOLD_SECONDS
from shortlist.simulation.seeker import TRADES
from shortlist.simulation.tab import Tab
from shortlist.simulation.workloads import SCORES_A_PAGE
from tests.servers import Server

POLLS = 1000
ARRIVING, SETTLING, SEARCHING = 8, 5, 10  # Seconds, which add up to less than one hold.

# Seconds for each search: on the server with no polls, and on the one that holds them.
Timings = tuple[list[float], list[float]]


@dataclass
class Visitor:
    cookie: str
    session: dict[str, Any]
    jobs: list[str]


class WatchedTab(Tab):
    """Keeps the time of each reply that was held, and counts the others."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.released: list[float] = []
        self.not_held = 0

    async def _exchange(self, request: Request) -> Response:
        reply = await super()._exchange(request)
        if reply.headers.get("preference-applied") == f"wait={MAX_HOLD_SECONDS}":
            self.released.append(time.monotonic())
        else:
            self.not_held += 1
        return reply


def section(effort: float) -> Section:
    with (
        data_folder() as data,
        server_on(data) as idle,
        server_on(data) as holding,
        ProcessPoolExecutor(1, get_context("spawn")) as searcher,
    ):
        chance, jobs = Random(0), job_ids(data)
        visitors = [
            _waiting_visitor(server, chance.sample(jobs, SCORES_A_PAGE))
            for _, server in zip(range(round(POLLS * effort)), cycle([idle, holding]))
        ]

        async def search() -> Timings:
            job = searcher.submit(_time_searches, idle.port, holding.port, SEARCHING)
            return await asyncio.wrap_future(job)

        searcher.submit(_time_searches, idle.port, holding.port, 1).result()  # To warm up.
        still, seen = asyncio.run(_while_held(holding, visitors, search))
        renewed = asyncio.run(_while_renewed(holding, visitors, search))

    rate = len(visitors) / MAX_HOLD_SECONDS
    rows = {"All held": still, f"Held, and {rate:.0f} renewed a second": renewed}
    return Section(
        "Held polls",
        [
            table(
                ["Polls", "Searches", "Median without", "with", "p95 without", "with", "p95 ratio"],
                [
                    [
                        label,
                        f"{len(times[0]):,}",
                        *(f"{1000 * f(each):.1f} ms" for f in (median, _p95) for each in times),
                        f"{_p95(times[1]) / _p95(times[0]):.2f}×",
                    ]
                    for label, times in rows.items()
                ],
            ),
            f"""Two server processes share one database of {JOBS}. One holds a poll from each of
            {len(visitors):,} visitors, who have a résumé and {SCORES_A_PAGE} pending scores each;
            the other holds none. A third process puts each search to both in turn for {SEARCHING}
            s, and times the replies. A poll is seen to be held if its reply says that it was held
            for {MAX_HOLD_SECONDS} s, and those seconds cover all of the searches.""",
            f"""The target is on the first row. In the second, every page asks again as soon as it
            is answered, spread evenly over the {MAX_HOLD_SECONDS} s, so it adds the cost of serving
            those requests to that of holding them.""",
        ],
        [
            Target(
                f"Search's 95th percentile with {len(visitors):,} polls held",
                "the same without them",
                _p95(still[1]) / _p95(still[0]),
                1.5,
            ),
            Target("Polls seen to be held", "", seen, len(visitors), "{:,.0f}", at_least=True),
        ],
    )


def _waiting_visitor(server: Server, jobs: list[str]) -> Visitor:
    cookie, session = newcomer(server.port)
    with closing(Line(server.port, cookie)) as line:
        line.get(with_ids("/api/scores", jobs))
    return Visitor(cookie, session, jobs)


async def _while_held(server: Server, visitors: list[Visitor], search: Any) -> tuple[Timings, int]:
    tabs = await _arrive(server.url, visitors, ARRIVING)
    await asyncio.sleep(SETTLING)
    started = time.monotonic()
    timings = await search()
    ended = time.monotonic()
    for tab in tabs:
        tab.emit("hidden")  # So that it asks no more.
    async with asyncio.timeout(2 * MAX_HOLD_SECONDS):
        while not all(tab.released or tab.not_held for tab in tabs):
            await asyncio.sleep(0.2)
    await asyncio.gather(*(tab.close() for tab in tabs))
    releases = [tab.released[0] for tab in tabs if tab.released and not tab.not_held]
    return timings, sum(ended < release < started + MAX_HOLD_SECONDS for release in releases)


async def _while_renewed(server: Server, visitors: list[Visitor], search: Any) -> Timings:
    tabs = await _arrive(server.url, visitors, MAX_HOLD_SECONDS)
    timings = await search()
    await asyncio.gather(*(tab.close() for tab in tabs))
    if refused := sum(tab.not_held for tab in tabs):
        raise RuntimeError(f"{refused} polls were not held")
    return timings


async def _arrive(url: str, visitors: list[Visitor], seconds: float) -> list[WatchedTab]:
    tabs, started = [], time.monotonic()
    for number, visitor in enumerate(visitors):
        await asyncio.sleep(started + seconds * number / len(visitors) - time.monotonic())
        tab = WatchedTab(url, {"Cookie": visitor.cookie})
        client = polling.client_on(tab, polling.HELD, visitor.session, polling.Record())
        client.poller.schedule = every(MAX_HOLD_SECONDS)
        client.watch(visitor.jobs)
        tabs.append(tab)
    return tabs


def _time_searches(idle_port: int, holding_port: int, seconds: float) -> Timings:
    timings: Timings = [], []
    chance, deadline = Random(0), time.monotonic() + seconds
    with closing(Line(idle_port)) as idle, closing(Line(holding_port)) as holding:
        arms = list(zip((idle, holding), timings, strict=True))
        while time.monotonic() < deadline:
            url = "/api/search?q=" + chance.choice(TRADES)
            for line, times in chance.sample(arms, 2):
                before = line.seconds
                line.get(url)
                times.append(line.seconds - before)
    return timings


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]
