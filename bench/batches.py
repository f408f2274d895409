"""What the server saves when calls share a request."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from typing import Any

import psutil

from bench.charts import bars
from bench.page import Section, Target
from bench.sites import JOBS, Visitor, data_folder, job_ids, server_on
from shortlist.screens.screen import reads_of
from shortlist.server.delivery import DEFAULT, SINGLE_CALLS
from shortlist.simulation.workloads import carousel_visit
from tests.servers import Server

ROUNDS = 20
IN_FIVES = DEFAULT | {"lanes": [lane | {"size": 5} for lane in DEFAULT["lanes"]]}

# One round of work. It is given jobs to draw from and a seed, and returns the units done.
Work = Callable[[Visitor, Iterator[str], Random], int]


@dataclass
class Arm:
    label: str
    delivery: dict[str, Any]
    work: Work
    reports_a_unit: int = 0
    units: int = 0
    cpu: float = 0

    @property
    def cpu_ms(self) -> float:
        return 1000 * self.cpu / self.units


def section(effort: float) -> Section:
    pairs = {
        "Views": (
            Arm("One view", SINGLE_CALLS, _reports("view", 1), 1),
            Arm("Five views in one request", IN_FIVES, _reports("view", 5), 5),
        ),
        "Votes": (
            Arm("One vote", SINGLE_CALLS, _reports("vote", 1), 1),
            Arm("Five votes in one request", IN_FIVES, _reports("vote", 5), 5),
        ),
        "A job's page": (
            Arm("Nine reads singly", DEFAULT, _job_pages(together=False)),
            Arm("Nine reads in one request", DEFAULT, _job_pages(together=True)),
        ),
        "The Carousel": (
            Arm("A vote, by single calls", SINGLE_CALLS, _carousel_visits, 1),
            Arm("A vote, through the outbox", DEFAULT, _carousel_visits, 1),
        ),
    }
    rounds = round(ROUNDS * effort)
    with data_folder() as data, server_on(data) as server:
        ids = job_ids(data)
        for pair in pairs.values():
            _compare(server, pair, cycle(Random(0).sample(ids, len(ids))), rounds)

    views, votes, reads, carousel = (ours.cpu_ms / base.cpu_ms for base, ours in pairs.values())
    return Section(
        "Server time",
        [
            bars(
                "server-time",
                "The server's CPU time for calls made singly and together",
                {name: {arm.label: arm.cpu_ms for arm in pair} for name, pair in pairs.items()},
                "{:.2f} ms",
                ours=[ours.label for _, ours in pairs.values()],
            ),
            f"""The time is the whole server process's CPU time, on {JOBS}. Requests go one at a
            time, and the arms of a pair take turns for {rounds} rounds. No job's page is read
            twice. Carousel visits run in virtual time and deal no cards, so no vote rides with a
            read.""",
        ],
        [
            Target("Five views in one request", "one (Zoosk: 3×)", views, 1.5),
            Target("Five votes in one request", "one", votes, 1.5),
            Target("Nine reads in one request", "the nine singly", reads, 0.6),
            Target(
                "Server time saved on Carousel votes",
                "single calls (Zoosk: over 30%)",
                1 - carousel,
                0.55,
                "{:.0%}",
                at_least=True,
                headline=True,
            ),
        ],
    )


def _compare(server: Server, arms: Sequence[Arm], jobs: Iterator[str], rounds: int) -> None:
    process = psutil.Process(server.process.pid)
    for number in range(rounds + 1):
        for arm in arms if number % 2 else reversed(arms):
            with closing(Visitor(server, arm.delivery)) as visitor:
                cpu = _cpu_seconds(process)
                units = arm.work(visitor, jobs, Random(number))
                if number:
                    arm.cpu += _cpu_seconds(process) - cpu
                    arm.units += units
                me = visitor.line.get("/api/me")
                if (stored := me["views"] + len(me["votes"])) != units * arm.reports_a_unit:
                    raise RuntimeError(f"{arm.label}: {stored} reports were stored for {units}")


def _cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def _reports(kind: str, together: int, times: int = 60) -> Work:
    def work(visitor: Visitor, jobs: Iterator[str], chance: Random) -> int:
        for _ in range(times):
            for job in islice(jobs, together):
                if kind == "vote":
                    visitor.client.vote(job, "yes")
                else:
                    visitor.client.view({"id": job, "online": False})
            visitor.wait()
        return times

    return work


def _job_pages(together: bool, times: int = 25) -> Work:
    def work(visitor: Visitor, jobs: Iterator[str], chance: Random) -> int:
        for job in islice(jobs, times):
            for url in reads_of(job).values():
                visitor.client.batcher.get(url)
                if not together:
                    visitor.wait()
            visitor.wait()
        return times

    return work


def _carousel_visits(visitor: Visitor, jobs: Iterator[str], chance: Random) -> int:
    visits = [carousel_visit(chance) for _ in range(5)]
    for gaps in visits:
        for gap in gaps:
            visitor.wait(gap)
            visitor.client.vote(next(jobs), chance.choice(["yes", "no", "maybe"]))
        visitor.leave()
    return sum(map(len, visits))
