"""Following a large file: its first import, refreshes that change nothing, and votes meanwhile."""

import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
from sqlalchemy import LargeBinary

from bench.catalogue import FIRST_REFERENCE, POSTINGS, write_postings
from bench.page import Section, Target, table
from bench.sites import NYC, server_on
from shortlist.server.storage.tables import metadata
from tests.boards import StandIn
from tests.servers import Server, wait_until

SCORED = 20
VOTE_EVERY = 0.1
JOB_TABLES = ("jobs", "job_texts", "job_terms", "source_jobs")
# What the match model has made of each job.
PREPARED_TABLES = [
    name
    for name, each in metadata.tables.items()
    if name.startswith("job_") and any(isinstance(c.type, LargeBinary) for c in each.c)
]
SQLITE = {"SHORTLIST_DATABASE_URL": ""}


def section(effort: float) -> Section:
    if not NYC.exists():
        raise FileNotFoundError(f"This measure is made from {NYC}, which is absent.")
    count = round(POSTINGS * effort)
    with tempfile.TemporaryDirectory(prefix="shortlist-bench-") as name, StandIn() as stand_in:
        file, data = Path(name, "jobs.csv"), Path(name, "data")
        write_postings(file, count)
        stand_in.files["/jobs.csv"] = file
        with ThreadPoolExecutor(1) as pool, server_on(data) as server, Voter(server) as voter:
            idle = voter.vote_until(lambda times: len(times) == 50)
            adding = pool.submit(run, data, "add", stand_in.url + "/jobs.csv")
            busy = voter.vote_until(lambda times: adding.done())
            first, peak = adding.result()

        with Server(data, env=SQLITE) as server:
            score_some(server)
            count_writes(data)
            not_modified, _ = run(data, "refresh")
            with file.open("a") as longer:
                longer.write("\n")
            read_again, _ = run(data, "refresh")
            score_some(server, resume="Nurse with ten years on hospital wards.")
        statuses = [seen.status for seen in stand_in.requests]
        if statuses != [200, 304, 200]:
            raise RuntimeError(f"The file's server answered {statuses}")
        jobs, rewritten, prepared_again = writes(data)
        if jobs != count:
            raise RuntimeError(f"{jobs} of {count} postings were imported")

    steps = {
        "The first import": first,
        "A refresh that gets 304": not_modified,
        "A refresh of a new file with the same jobs": read_again,
    }
    votes = {"No import": idle, "During the first import": busy}
    return Section(
        "Following a source",
        [
            table(["Step", "Time"], [[step, f"{took:.1f} s"] for step, took in steps.items()]),
            table(
                ["Time to store a vote", "Median", "95th percentile", "Slowest"],
                [[when, *spread(times)] for when, times in votes.items()],
            ),
            f"""`shortlist source add` and `source refresh` fetch a CSV file of {count:,} postings
            from loopback, beside a running server. The times include the command's start, and its
            memory is the peak resident size. The postings are those of the large catalogue. One
            visitor votes ten times a second. Triggers count every row that the two refreshes
            write, and every prepared job that is changed or dropped; {SCORED} jobs are scored
            before them, and again for another résumé afterwards.""",
        ],
        [
            Target(f"First import of a source of {count:,} jobs", "", first, 120, "{:.0f} s"),
            Target("Memory for it", "", peak, 500, "{:.0f} MB"),
            Target("Rows rewritten by refreshing it unchanged", "", rewritten, 0, "{:.0f}"),
            Target("Jobs prepared again", "", prepared_again, 0, "{:.0f}"),
        ],
    )


class Voter(httpx.Client):
    def __init__(self, server: Server) -> None:
        super().__init__(base_url=server.url, timeout=60, trust_env=False)

    def vote_until(self, done: Callable[[list[float]], bool]) -> list[float]:
        owner, times = self.get("/api/me").json()["id"], []
        while not done(times):
            vote = {"id": str(uuid.uuid4()), "owner": owner, "at": time.time_ns() // 10**6}
            vote |= {"kind": "vote", "data": {"job": "sample-001", "choice": "yes"}}
            began = time.perf_counter()
            reply = self.post("/api/reports", json={"reports": [vote]})
            times.append(1000 * (time.perf_counter() - began))
            if '"stored"' not in reply.text:
                raise RuntimeError(reply.text)
            time.sleep(VOTE_EVERY)
        return times


def run(data: Path, *arguments: str) -> tuple[float, float]:
    """The seconds and megabytes that a `source` command takes."""
    command = [sys.executable, "-m", "shortlist", "source", *arguments, f"--data={data}"]
    began = time.perf_counter()
    with subprocess.Popen(command, env=os.environ | SQLITE) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"shortlist source {arguments[0]} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return time.perf_counter() - began, usage.ru_maxrss * unit / 1e6


def score_some(server: Server, resume: str = "") -> None:
    ids = ",".join(str(FIRST_REFERENCE + number) for number in range(SCORED))
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        client.get("/api/me")
        client.put("/api/profile", json={"resume": resume}).raise_for_status()

        def ready() -> bool:
            scores = client.get("/api/scores", params={"ids": ids}).json()["scores"]
            return all(score["state"] == "ready" for score in scores.values())

        wait_until(ready, 120)


def count_writes(data: Path) -> None:
    with closing(sqlite3.connect(data / "shortlist.db", timeout=30)) as database:
        database.execute("CREATE TABLE writes (name)")
        for name in (*JOB_TABLES, *PREPARED_TABLES):
            for change in ("UPDATE", "DELETE", "INSERT")[: 3 if name in JOB_TABLES else 2]:
                database.execute(
                    f"CREATE TRIGGER count_{name}_{change} AFTER {change} ON {name}"
                    f" BEGIN INSERT INTO writes VALUES ('{name}'); END"
                )


def writes(data: Path) -> tuple[int, int, int]:
    """How many jobs there are, and the writes to their rows and to what was prepared of them."""
    with closing(sqlite3.connect(data / "shortlist.db")) as database:
        [[jobs]] = database.execute("SELECT count(*) FROM jobs WHERE NOT sample")
        names = [name for (name,) in database.execute("SELECT name FROM writes")]
    rewritten = sum(name in JOB_TABLES for name in names)
    return jobs, rewritten, len(names) - rewritten


def spread(times: list[float]) -> list[str]:
    p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
    return [f"{value:,.0f} ms" for value in (statistics.median(times), p95, max(times))]
