"""Whether a thousand held polls slow down a search, or a score, on the same server process."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import mean, median, quantiles
from typing import Any

import httpx

from bench import polling, scoring
from bench.page import Section, Target, table
from bench.sites import JOBS, Line, data_folder, job_ids, newcomer, server_on
from fewer import Request, Response, every
from fewer.messages import STREAM
from fewer.poller import with_ids
from shortlist.contract.limits import MAX_HOLD_SECONDS, MAX_IDS, MAX_STREAM_SECONDS
from shortlist.server.scoring.store import BACKLOG
from shortlist.server.storage.database import Database
from shortlist.simulation.seeker import TRADES
from shortlist.simulation.tab import Tab
from tests.servers import Server

POLLS = 1000
# As many as leave room in the server's queue for the two polls that are timed.
SCORES_EACH = (BACKLOG - 2 * MAX_IDS) // POLLS
ARRIVING, SETTLING, SEARCHING = 8, 5, 10  # Seconds.

# Seconds for each search or score: on the server without the polls, and on the one with them.
Timings = tuple[list[float], list[float]]


@dataclass
class Measured:
    searches: Timings
    scores: Timings


Measure = Callable[[], Awaitable[Measured]]


@dataclass
class Visitor:
    cookie: str
    session: dict[str, Any]
    jobs: list[str]


class WatchedTab(Tab):
    """Knows since when its stream has been open, and counts the replies that were not streams."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.open_since: float | None = None
        self.not_held = 0

    async def _exchange(self, request: Request) -> Response:
        pass_on = request.on_line

        def on_line(body: Any) -> None:
            self.open_since = self.open_since or time.monotonic()
            pass_on(body)

        request.on_line = on_line
        reply = await super()._exchange(request)
        self.open_since = None
        self.not_held += "preference-applied" not in reply.headers
        return reply


def section(effort: float) -> Section:
    with (
        data_folder() as data,
        server_on(data) as idle,
        server_on(data) as holding,
        ProcessPoolExecutor(1, get_context("spawn")) as prober,
    ):
        chance, jobs = Random(0), job_ids(data)
        visitors = [
            _waiting_visitor(server, chance.sample(jobs, SCORES_EACH))
            for _, server in zip(range(round(POLLS * effort)), cycle([idle, holding]))
        ]

        async def measure() -> Measured:
            return await asyncio.wrap_future(prober.submit(_measure, data, idle.port, holding.port))

        prober.submit(_time_searches, idle.port, holding.port, 1).result()  # To warm up.
        still, seen = asyncio.run(_while_held(holding, visitors, measure))
        renewed = asyncio.run(_while_renewed(holding, visitors, measure))

    count, rate = len(visitors), len(visitors) / MAX_HOLD_SECONDS
    rows = {"All held": still, f"Held, and {rate:.0f} renewed a second": renewed}
    return Section(
        "Held polls",
        [
            table(
                ["Polls", "Searches", "Median without", "with", "p95 without", "with", "p95 ratio"],
                [_row(label, each.searches, median, _p95) for label, each in rows.items()],
            ),
            table(
                ["Polls", "Scores", "Mean wait without", "with", "Ratio"],
                [_row(label, each.scores, mean) for label, each in rows.items()],
            ),
            f"""Two server processes share one database of {JOBS}. One holds a streamed poll from
            each of {count:,} visitors, who have a résumé and {SCORES_EACH} pending scores each;
            the other holds none. A third process puts each search to both in turn for {SEARCHING}
            s, and times the replies. It then opens one poll of its own on each, settles their
            scores one at a time, and times each from just before its commit until its line is
            read. A poll is seen to be held if its stream was open throughout.""",
            f"""The targets are on the first rows. In the second, every page asks again each
            {MAX_HOLD_SECONDS} s, at evenly spread times, which adds the cost of serving those
            requests to that of holding them.""",
        ],
        [
            Target(
                f"Search's 95th percentile with {count:,} polls held",
                "the same without them",
                _ratio(still.searches, _p95),
                1.5,
            ),
            Target(
                f"A score's mean wait with {count:,} polls held",
                "the same with one",
                _ratio(still.scores, mean),
                1.5,
            ),
            Target("Polls seen to be held", "", seen, count, "{:,.0f}", at_least=True),
        ],
    )


def _row(label: str, times: Timings, *figures: Callable[[list[float]], float]) -> list[str]:
    cells = [f"{1000 * figure(each):.1f} ms" for figure in figures for each in times]
    return [label, f"{len(times[0]):,}", *cells, f"{_ratio(times, figures[-1]):.2f}×"]


def _ratio(times: Timings, figure: Callable[[list[float]], float]) -> float:
    return figure(times[1]) / figure(times[0])


def _p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]


def _waiting_visitor(server: Server, jobs: list[str]) -> Visitor:
    cookie, session = newcomer(server.port)
    with closing(Line(server.port, cookie)) as line:
        line.get(with_ids("/api/scores", jobs))
    return Visitor(cookie, session, jobs)


async def _while_held(
    server: Server, visitors: list[Visitor], measure: Measure
) -> tuple[Measured, int]:
    tabs = await _arrive(server.url, visitors, ARRIVING, hold=MAX_STREAM_SECONDS)
    await asyncio.sleep(SETTLING)
    started = time.monotonic()
    measured = await measure()
    seen = sum(tab.open_since is not None and tab.open_since < started for tab in tabs)
    await asyncio.gather(*(tab.close() for tab in tabs))
    return measured, seen


async def _while_renewed(server: Server, visitors: list[Visitor], measure: Measure) -> Measured:
    tabs = await _arrive(server.url, visitors, MAX_HOLD_SECONDS, hold=MAX_HOLD_SECONDS)
    measured = await measure()
    await asyncio.gather(*(tab.close() for tab in tabs))
    if refused := sum(tab.not_held for tab in tabs):
        raise RuntimeError(f"{refused} polls were not held")
    return measured


async def _arrive(url: str, visitors: list[Visitor], seconds: float, hold: int) -> list[WatchedTab]:
    tabs, started = [], time.monotonic()
    for number, visitor in enumerate(visitors):
        await asyncio.sleep(started + seconds * number / len(visitors) - time.monotonic())
        tab = WatchedTab(url, {"Cookie": visitor.cookie})
        client = polling.client_on(tab, polling.HELD, visitor.session, polling.Record())
        client.poller.schedule, client.poller.hold = every(hold), hold
        client.watch(visitor.jobs)
        tabs.append(tab)
    return tabs


def _measure(data: Path, idle_port: int, holding_port: int) -> Measured:
    searches = _time_searches(idle_port, holding_port, SEARCHING)
    return Measured(searches, _time_scores(data, idle_port, holding_port))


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


def _time_scores(data: Path, *ports: int) -> Timings:
    timings: Timings = [], []
    chance, jobs = Random(0), job_ids(data)[:MAX_IDS]
    with closing(Database(data)) as database, ExitStack() as streams:
        opened = [streams.enter_context(_stream(port, jobs)) for port in ports]
        arms = list(zip(opened, timings, strict=True))
        for job in jobs:
            for (resume_key, lines), times in chance.sample(arms, 2):
                time.sleep(chance.uniform(0, 0.04))  # Out of step with the servers' own timers.
                committed = scoring.settle(database, resume_key, [job])
                if job not in json.loads(next(filter(None, lines)))["scores"]:
                    raise RuntimeError("The stream did not bring the score that was settled.")
                times.append(time.monotonic() - committed)
    return timings


@contextmanager
def _stream(port: int, jobs: list[str]) -> Iterator[tuple[str, Iterator[str]]]:
    """A new visitor's résumé key, and the lines of their poll for these jobs."""
    cookie, session = newcomer(port)
    url = with_ids(f"http://127.0.0.1:{port}/api/scores", jobs)
    headers = {"Cookie": cookie, "Accept": STREAM, "Prefer": f"wait={MAX_STREAM_SECONDS}"}
    with httpx.stream("GET", url, headers=headers, trust_env=False, timeout=60) as reply:
        if reply.headers["content-type"] != STREAM:
            raise RuntimeError("The poll was not streamed.")
        yield session["resume_key"], reply.iter_lines()
