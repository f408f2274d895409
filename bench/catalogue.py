"""Import and search at scale.

The postings are NYC's, each repeated under new references with another employer, date and pay
and with words of its own, so that no two are the same and the vocabulary grows with the file.
"""

import csv
import gzip
import os
import random
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import date, timedelta
from functools import partial
from itertools import cycle
from pathlib import Path

from sqlalchemy import Connection

from bench.page import Section, Target, table
from bench.sites import NYC
from shortlist.server.catalogue import jobs, related
from shortlist.server.catalogue.search import Query, matching_numbers
from shortlist.server.storage.database import Database
from tests.server.lists import deal, find

POSTINGS = 50_000
FIRST_REFERENCE = 1_000_000
ROUNDS = 5

FILTERS = [
    Query(employer="health"),
    Query(location="broadway", min_pay=80_000),
    Query(since=date(2025, 11, 1), open_only=True),
    Query("analyst", min_pay=90_000),
    Query("engineer", employer="environment", since=date(2025, 6, 1)),
    Query("manager", open_only=True),
    Query("nurse", location="queens"),
    Query("experience", min_pay=60_000),
]
# Each kind has the same share of the searches.
SEARCHES = {
    "common": [
        Query(word)
        for word in ("experience", "the", "city", "manager", "data", "work", "program", "degree")
    ],
    "rare": [
        Query(word)
        for word in ("nurse", "c++", ".net", "plumber", "python", "forestry", "actuary", "zeppelin")
    ],
    "several words": [
        Query(words)
        for words in (
            "project manager",
            "civil engineer",
            "data analyst sql",
            "public health nurse",
            "social worker",
            "years of experience",
            "senior software developer",
            "director of human resources",
        )
    ],
    "empty": [Query()] * len(FILTERS),
    "filtered": FILTERS,
    "phrases and operators": [
        Query(text)
        for text in (
            '"project manager"',
            '"years of experience"',
            '"new york city" engineer',
            "analyst -senior",
            "-manager",
            "nurse OR social worker",
            "data analyst OR civil engineer",
            '(python OR java) developer -"project manager"',
        )
    ],
    "slips and other names": [
        Query(text)
        for text in (
            "acountant",
            "project managment",
            "civl enginer",
            "RN",
            "lawyer",
            "software developer",
            "HR",
            "admin",
        )
    ],
    "sorted and by type": [
        Query(sort="pay"),
        Query(sort="closing"),
        Query("experience", sort="newest"),
        Query("manager", sort="pay"),
        Query(job_types=("full-time",)),
        Query("analyst", job_types=("part-time", "internship")),
        Query("engineer", remote=True),
        Query(employer="Department of Health", first_seen_after=0),
    ],
}


def section(effort: float) -> Section:
    if not NYC.exists():
        raise FileNotFoundError(f"This measure is made from {NYC}, which is absent.")
    count = round(POSTINGS * effort)
    found = measure(count)
    reads = {
        "Any search, median": "search_median_ms",
        **{f"Search, {kind}, 95th percentile": f"search_p95_ms ({kind})" for kind in SEARCHES},
        "The first search after an import": "first_search_ms",
        "The first misspelt search after an import": "first_slip_ms",
        "The numbers of all jobs that match a common word, median": "numbers_median_ms",
        "Dealing the Carousel's cards, median": "deal_median_ms",
        "A job's four panels about other jobs, median": "related_median_ms",
    }
    return Section(
        "A large catalogue",
        [
            table(
                ["Read", "Time"], [[name, f"{found[key]:.1f} ms"] for name, key in reads.items()]
            ),
            f"""`shortlist import` reads a CSV file of {count:,} postings ({found["file_mb"]:.0f}
            MB) into a new folder; its memory is the peak resident size. The postings are New York
            City's, repeated with other employers, dates and pay, and with words of their own. Each
            of the {len(SEARCHES)} kinds of search is then run {len(FILTERS) * ROUNDS} times, by
            calling what the API calls, without HTTP.""",
        ],
        [
            Target(f"Importing {count:,} postings", "", found["import_seconds"], 120, "{:.0f} s"),
            Target("Memory for that import", "", found["import_peak_mb"], 500, "{:.0f} MB"),
            Target(
                "Search's 95th percentile over them", "", found["search_p95_ms"], 100, "{:.0f} ms"
            ),
        ],
    )


def measure(count: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory(prefix="shortlist-bench-") as name:
        file, data = Path(name, "jobs.csv"), Path(name, "data")
        write_postings(file, count)
        figures = {"file_mb": file.stat().st_size / 1e6, **time_import(file, data)}
        with closing(Database(data)) as database, database.read() as connection:
            if (imported := jobs.count(connection)) != count:
                raise RuntimeError(f"{imported} of {count} postings were imported")
            return {"jobs": count, **figures, **time_reads(connection, count)}


def write_postings(file: Path, count: int) -> None:
    with gzip.open(NYC, "rt", encoding="utf-8-sig", newline="") as source:
        originals = list({row["Job ID"]: row for row in csv.DictReader(source)}.values())
    chance = random.Random(0)
    with file.open("w", encoding="utf-8", newline="") as target:
        writer = csv.DictWriter(target, list(originals[0]))
        writer.writeheader()
        for number, row in zip(range(count), cycle(originals), strict=False):
            own_words = " ".join("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in "ab")
            texts = ("Job Description", "Minimum Qual Requirements", "Preferred Skills", "To Apply")
            scale = chance.uniform(0.9, 1.1)
            writer.writerow(
                row
                | {name: f"{row[name]} {own_words}." for name in texts if row[name]}
                | {
                    "Job ID": FIRST_REFERENCE + number,
                    "Agency": f"{row['Agency']} {number // len(originals) + 1}",
                    "Posting Date": date(2025, 12, 30) - timedelta(chance.randrange(365)),
                    "Salary Range From": round(float(row["Salary Range From"]) * scale, 2),
                    "Salary Range To": round(float(row["Salary Range To"]) * scale, 2),
                }
            )


def time_import(file: Path, data: Path) -> dict[str, float]:
    command = [
        str(Path(sys.executable).with_name("shortlist")),
        "import",
        str(file),
        f"--data={data}",
    ]
    started = time.perf_counter()
    with subprocess.Popen(command, env={**os.environ, "SHORTLIST_DATABASE_URL": ""}) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError("shortlist import failed")
    return {
        "import_seconds": time.perf_counter() - started,
        "import_peak_mb": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
    }


def time_reads(connection: Connection, count: int) -> dict[str, float]:
    first, first_slip = _milliseconds(
        partial(find, connection, Query(text)) for text in ("clerk", "clerck")
    )
    common = Query("experience", sort="newest")
    numbers = _milliseconds([partial(matching_numbers, connection, common)] * ROUNDS)
    searches = {
        kind: _milliseconds(partial(find, connection, query) for query in queries * ROUNDS)
        for kind, queries in SEARCHES.items()
    }
    every = [elapsed for kind in searches.values() for elapsed in kind]
    deals = _milliseconds([partial(deal, connection, Query())] * ROUNDS)
    ids = [str(FIRST_REFERENCE + number) for number in random.Random(0).sample(range(count), 100)]
    panels = (
        related.similar,
        related.same_employer,
        related.employer_summary,
        related.pay_comparison,
    )
    pages = _milliseconds(
        lambda job=job: [panel(connection, job) for panel in panels]
        for job in jobs.jobs_by_id(connection, ids).values()
    )
    return {
        "search_median_ms": statistics.median(every),
        "search_p95_ms": _p95(every),
        **{f"search_p95_ms ({kind})": _p95(times) for kind, times in searches.items()},
        "first_search_ms": first,
        "first_slip_ms": first_slip,
        "numbers_median_ms": statistics.median(numbers),
        "deal_median_ms": statistics.median(deals),
        "related_median_ms": statistics.median(pages),
    }


def _milliseconds(calls: Iterable[Callable[[], object]]) -> list[float]:
    times = []
    for call in calls:
        started = time.perf_counter()
        call()
        times.append(1000 * (time.perf_counter() - started))
    return times


def _p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]
