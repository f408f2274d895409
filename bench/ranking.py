"""Best matches: how soon a new résumé's top 20 is final, and how true it is.

The small catalogue is NYC's, prepared by the real worker. Embedding 50,000 postings takes over
an hour, so the large one is made from the small one's prepared jobs: see `crossed`.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sqlalchemy import insert, select

from bench.page import Section, Target, table
from bench.sites import NYC, Line
from fewer import Request
from fewer.schedules import fibonacci
from shortlist.bundler.release import CHECKOUT
from shortlist.server.catalogue.importing import import_postings
from shortlist.server.catalogue.storing import in_batches
from shortlist.server.matching import summaries
from shortlist.server.matching.matcher import Matcher
from shortlist.server.matching.model import DIMENSIONS, load_model
from shortlist.server.matching.summaries import SUMMARY
from shortlist.server.postings.posting import Posting
from shortlist.server.postings.reading import read_postings
from shortlist.server.scoring.scorer import Scorer
from shortlist.server.storage.database import Database
from shortlist.server.storage.tables import job_embeddings, jobs
from tests import postgres
from tests.servers import Server

SMALL, LARGE = 1224, 50_000
RESUMES = sorted((CHECKOUT / "tests/resumes/held_out").glob("*.txt"))
# Scoring every one of 50,000 jobs takes about a minute for each résumé.
CHECKED_AT_LARGE = 2
NEIGHBOURS = 30
TOP = 20
PATIENCE = 900
READS = ("", "q=analyst&sort=match", "no_blockers=1", "page=3")


@dataclass(frozen=True)
class Store:
    folder: Path
    url: str | None

    def open(self) -> closing[Database]:
        return closing(Database(self.folder, self.url))


@dataclass
class Figures:
    jobs: int
    first_seconds: float = 0
    seconds: list[float] = field(default_factory=list)
    first_reply_ms: list[float] = field(default_factory=list)
    ranked_reply_ms: list[float] = field(default_factory=list)
    true: list[int] = field(default_factory=list)
    worker_mb: float = 0


def section(effort: float) -> Section:
    if not NYC.exists():
        raise FileNotFoundError(f"This measure is made from {NYC}, which is absent.")
    with _store() as first, _store() as second:
        _import_nyc(first, round(SMALL * effort))
        small = _measure(first, len(RESUMES), helpers=1)
        _import_crosses(first, second, round(LARGE * effort))
        large = _measure(second, CHECKED_AT_LARGE)

    def row(name: str, form: str, figure: Any) -> list[str]:
        return [name, *(form.format(figure(each)) for each in (small, large))]

    rows = [
        row("Final top 20, median", "{:.2f} s", lambda f: statistics.median(f.seconds)),
        row("Final top 20, slowest", "{:.2f} s", lambda f: max(f.seconds)),
        row("First reply, by words, slowest", "{:.0f} ms", lambda f: max(f.first_reply_ms)),
        row("A ranked list, 95th percentile", "{:.0f} ms", lambda f: _p95(f.ranked_reply_ms)),
        row("Of the true top 20, for each résumé", "{}", lambda f: ", ".join(map(str, f.true))),
        row("The worker's peak memory", "{:.0f} MB", lambda f: f.worker_mb),
    ]
    targets = [
        target
        for each, limit in ((small, 3), (large, 5))
        for target in (
            Target(f"Final top 20 of {each.jobs:,}", "", max(each.seconds), limit, "{:.1f} s"),
            Target(
                f"Of the true top 20 of {each.jobs:,}, fewest",
                "Scoring every job",
                min(each.true),
                18,
                "{:.0f}",
                at_least=True,
            ),
        )
    ]
    targets.append(
        Target(f"A worker at {large.jobs:,} jobs", "", large.worker_mb, 1000, "{:.0f} MB")
    )
    method = (
        f"{len(RESUMES)} fictional résumés, one after another, with one worker. The time runs from "
        "saving the résumé, with polls held on Fibonacci timers. A job is in the true top 20 if it "
        "scores as much as the twentieth best of all. Every job is open. The small catalogue is "
        f"New York City's, which two workers prepared and ranked in {small.first_seconds:.0f} s. "
        "Each job of the large one crosses two similar prepared jobs of the small one. Its "
        "searchable text is only its title, so its first reply is quicker than a real one's. Its "
        f"first ranking, from the worker's start, took {large.first_seconds:.1f} s."
    )
    heads = ["", f"{small.jobs:,} jobs", f"{large.jobs:,} jobs"]
    return Section("Best matches", [table(heads, rows), method], targets)


@contextmanager
def _store() -> Iterator[Store]:
    """On SQLite, or on PostgreSQL under `python -m tests.postgres`."""
    server = os.environ.get(postgres.VARIABLE)
    with (
        TemporaryDirectory(prefix="shortlist-bench-") as name,
        postgres.fresh_database(server) if server else nullcontext() as url,
    ):
        yield Store(Path(name, "data"), url)


def _import_nyc(store: Store, count: int) -> None:
    found = {p.reference: p for _, p in read_postings(NYC) if isinstance(p, Posting)}
    postings = (replace(posting, closes=None) for posting in islice(found.values(), count))
    with store.open() as database:
        import_postings(database, enumerate(postings, 1))


def _import_crosses(source: Store, target: Store, count: int) -> None:
    with source.open() as database, database.read() as connection:
        joined = select(jobs.c.title, job_embeddings.c.embedding).join_from(
            jobs, job_embeddings, job_embeddings.c.job == jobs.c.id
        )
        titles, parents = zip(*connection.execute(joined.order_by(jobs.c.id)), strict=True)
    bodies = summaries.unpacked(np.array([_parts(job)[0]["body"][0] for job in parents]))
    neighbours = np.argsort(-bodies @ bodies.T, axis=1)[:, 1 : NEIGHBOURS + 1].tolist()
    postings = (
        Posting(title=title, reference=str(n), employer=f"Employer {n}")
        for n, title in enumerate(islice(cycle(titles), count))
    )
    chance = random.Random(0)
    with target.open() as database:
        import_postings(database, enumerate(postings, 1))
        scorer = Scorer(database)
        scorer.prepare()
        with database.read() as connection:
            found = {int(job.reference): job for job in connection.execute(select(jobs))}
        for batch in in_batches(sorted(found)):
            rows = []
            for n in batch:
                parent = n % len(parents)
                other = parents[chance.choice(neighbours[parent])]
                rows.append(
                    {
                        "job": found[n].id,
                        "digest": scorer.embedding_digest(found[n].digest),
                        "embedding": crossed(parents[parent], other, chance),
                    }
                )
            with database.write() as connection:
                connection.execute(insert(job_embeddings), rows)


def crossed(job: bytes, other: bytes, chance: random.Random) -> bytes:
    """A prepared job with a random share of its duties and skills swapped for another's.

    Its summary's text and words are mixed in that share. It keeps its title, level and conditions.
    So the crosses score differently, as reposts and copies would not.
    """
    (summary, words, vectors), (theirs, their_words, their_vectors) = _parts(job), _parts(other)
    share = chance.uniform(0.1, 0.9)
    spare = [n for n, (*_, condition) in enumerate(their_words["requirements"]) if not condition]
    chance.shuffle(spare)
    for n, (*_, condition) in enumerate(words["requirements"]):
        if spare and not condition and chance.random() < share:
            taken = spare.pop()
            words["requirements"][n] = their_words["requirements"][taken]
            vectors[n] = their_vectors[taken]
    body = (1 - share) * summary["body"] + share * theirs["body"]
    summary["body"] = summaries.packed(body / (np.linalg.norm(body) or 1))
    swapped = np.array([chance.random() < share for _ in range(summaries.WORDS)])
    swapped &= ~np.isin(theirs["words"][0], summary["words"][0])
    for name in ("words", "weights"):
        summary[name][0, swapped] = theirs[name][0, swapped]
    return bytes(summary.tobytes() + json.dumps(words).encode() + b"\n" + vectors.tobytes())


def _parts(job: bytes) -> tuple[Any, Any, Any]:
    line, _, vectors = job[SUMMARY.itemsize :].partition(b"\n")
    return (
        np.frombuffer(job, SUMMARY, count=1).copy(),
        json.loads(line),
        np.frombuffer(vectors, np.int8).reshape(-1, DIMENSIONS).copy(),
    )


def _measure(store: Store, checked: int, helpers: int = 0) -> Figures:
    env = {"SHORTLIST_DATABASE_URL": store.url or ""}
    command = [sys.executable, "-m", "shortlist", "worker", "--data", str(store.folder)]
    tops = []
    with (
        Server(store.folder, "--no-worker", "--rate", 1_000_000, env=env) as server,
        subprocess.Popen(command, env=os.environ | env) as worker,
    ):
        try:
            with closing(Line(server.port)) as line, _helping(command, env, helpers):
                began = time.perf_counter()
                figures = Figures(_ranked(line, "/api/search?sort=match")["total"])
                figures.first_seconds = time.perf_counter() - began
            for resume in RESUMES:
                with closing(Line(server.port)) as line:
                    tops.append(_visit(line, resume, figures))
        finally:
            worker.terminate()
            usage = os.wait4(worker.pid, 0)[2]
    figures.worker_mb = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        figures.true = list(pool.map(partial(_true_ones, store), RESUMES[:checked], tops))
    return figures


@contextmanager
def _helping(command: list[str], env: dict[str, str], count: int) -> Iterator[None]:
    """More workers, only while the catalogue is being prepared."""
    workers = [subprocess.Popen(command, env=os.environ | env) for _ in range(count)]
    try:
        yield
    finally:
        for worker in workers:
            worker.terminate()
            worker.wait()


def _visit(line: Line, resume: Path, figures: Figures) -> list[str]:
    """Save the résumé and time its lists. Returns the ids of its top 20."""

    def milliseconds(url: str) -> float:
        line.seconds = 0
        line.get(url)
        return 1000 * line.seconds

    line.get("/api/session")
    began = time.perf_counter()
    line(Request("PUT", "/api/profile", {"resume": resume.read_text()}))
    figures.first_reply_ms.append(milliseconds("/api/search"))
    top = [job["id"] for job in _ranked(line, "/api/search")["jobs"]]
    figures.seconds.append(time.perf_counter() - began)
    for query in READS:
        _ranked(line, f"/api/search?{query}")
        figures.ranked_reply_ms.append(milliseconds(f"/api/search?{query}"))
    return top


def _ranked(line: Line, url: str) -> Any:
    began = tick = time.monotonic()
    polls = 0
    while tick < began + PATIENCE:
        wait = fibonacci(polls)
        reply = line(Request("GET", url, headers={"Prefer": f"wait={wait:.0f}"})).body
        if reply["ranking_failed"]:
            break
        if reply["ranked"]:
            return reply
        tick, polls = tick + min(wait, 25), polls + 1
        time.sleep(max(0, tick - time.monotonic()))
    raise RuntimeError(f"{url} was never ranked.")


def _true_ones(store: Store, resume: Path, top: list[str]) -> int:
    matcher = Matcher(load_model())
    person = matcher.embed_resume(resume.read_text())
    with store.open() as database, database.read() as connection:
        every = connection.execute(select(job_embeddings.c.job, job_embeddings.c.embedding))
        scores = {job: matcher.match(person, prepared).score for job, prepared in every}
    least = sorted(scores.values())[-TOP]
    return sum(scores[job] >= least for job in top)


def _p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]
