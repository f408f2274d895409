"""How long a computed score waits to be shown, and how many requests that takes."""

import asyncio
import subprocess
from collections.abc import Callable, Sequence
from contextlib import closing
from random import Random
from statistics import mean

from bench import polling
from bench.charts import bars
from bench.page import Section, Target, table
from bench.polling import CLIENTS, HELD, PLAIN, TANSTACK, Record, Results
from bench.sites import data_folder, job_ids, newcomer, server_on
from fewer import Request, Response
from fewer.testing import FakeBrowser
from shortlist.server.storage.database import Database
from shortlist.simulation.workloads import SCORES_A_PAGE, backlogged_scoring, healthy_scoring

# Each workload's scoring times, its number of pages, and the seconds over which they arrive.
WORKLOADS = {"Healthy": (healthy_scoring, 120, 120), "Backlog": (backlogged_scoring, 60, 15)}
ROUND_TRIP = 0.1
FAILURE_SECONDS = 600


def section(effort: float) -> Section:
    with data_folder() as data, server_on(data) as server, closing(Database(data)) as database:
        chance, jobs = Random(0), job_ids(data)
        runs = {
            workload: [
                Results(
                    *newcomer(server.port),
                    arrival=chance.uniform(0, span * effort),
                    due=dict(zip(chance.sample(jobs, SCORES_A_PAGE), times(chance), strict=True)),
                )
                for _ in range(round(count * effort))
            ]
            for workload, (times, count, span) in WORKLOADS.items()
        }
        everyone = [page for pages in runs.values() for page in pages]
        asyncio.run(polling.watch(server.url, database, everyone))

    lateness = [each for page in everyone for each in _later_than_plain(page)]
    ties = [seconds for seconds, tie in lateness if tie]
    targets = [
        Target(
            f"{label}, {workload.lower()}",
            "plain Fibonacci",
            figure(pages, HELD) / figure(pages, PLAIN),
            limit,
        )
        for label, figure, limit in (
            ("Last score computed to shown", _last_wait, 0.2),
            ("Requests for a page's scores", _requests, 1),
        )
        for workload, pages in runs.items()
    ]
    targets += [
        Target(
            f"Mean wait of all scores, {workload.lower()}",
            TANSTACK,
            _mean_wait(pages, HELD) / _mean_wait(pages, TANSTACK),
            0.2,
        )
        for workload, pages in runs.items()
    ]
    late = Target("Scores shown later", "plain Fibonacci", len(lateness) - len(ties), 0, "{:.0f}")

    def rows(figure: Callable[[Sequence[Results], str], float], form: str) -> list[list[str]]:
        return [[form.format(figure(pages, c)) for pages in runs.values()] for c in CLIENTS]

    return Section(
        "Waiting for scores",
        [
            bars(
                "score-wait",
                "Mean time from a score being computed to its being shown",
                {
                    f"{workload}: a score's wait": {c: _mean_wait(pages, c) for c in CLIENTS}
                    for workload, pages in runs.items()
                },
                "{:.2f} s",
                ours=[HELD],
            ),
            table(
                [
                    "Client",
                    *(f"The last score's wait, {workload.lower()}" for workload in runs),
                    *(f"Requests, {workload.lower()}" for workload in [*runs, "failure"]),
                ],
                [
                    [client, *waits, *requests, str(_requests_in_vain(client))]
                    for client, waits, requests in zip(
                        CLIENTS,
                        rows(_last_wait, "{:.2f} s"),
                        rows(_requests, "{:.1f}"),
                        strict=True,
                    )
                ],
            ),
            f"""{len(runs["Healthy"])} healthy pages (the last of {SCORES_A_PAGE} scores takes a
            median of 1.2 s) and {len(runs["Backlog"])} in a backlog (10 to 90 s) poll one server
            process together, in real time. Each visitor has a résumé and five tabs, one for each
            client, so all five wait for the very same scores. A stand-in for the worker settles
            them in the real table, timed from the first poll. A wait runs from just before that
            commit until the client has the score; drawing it is not counted. TanStack Query is
            `query-core` under Node. In the failure workload no score ever comes; it runs for
            {FAILURE_SECONDS // 60} minutes of virtual time against a stand-in server.""",
            """Only the held client asks the server to wait. Its polls are streamed, so it gets
            each score as that settles, whatever the others on the page are doing.""",
            f"""Each of the {len(everyone) * SCORES_A_PAGE:,} scores is compared between held and
            plain Fibonacci, and is later if held shows it over {ROUND_TRIP} s after, which allows
            for a round trip on a quiet machine. A score that is committed while a tick's polls are
            in flight may be caught by either and missed by the other. Such ties are not counted as
            later: held lost {len(ties)} of them, by at most {max(ties, default=0):.2f} s.""",
        ],
        [*targets, late],
    )


def _last_wait(pages: Sequence[Results], client: str) -> float:
    return mean(page.waits(client)[-1] for page in pages)


def _mean_wait(pages: Sequence[Results], client: str) -> float:
    return mean(wait for page in pages for wait in page.waits(client))


def _requests(pages: Sequence[Results], client: str) -> float:
    return mean(len(page.records[client].asked) for page in pages)


def _later_than_plain(page: Results) -> list[tuple[float, bool]]:
    """For each score that held polls showed later: by how much, and whether it was a tie."""
    held, plain = page.records[HELD], page.records[PLAIN]
    found = []
    for job, computed in page.computed.items():
        if (lateness := held.shown[job] - plain.shown[job]) > ROUND_TRIP:
            poll_left = max(time for time in plain.asked if time < plain.shown[job])
            found.append((lateness, computed > poll_left))
    return found


def _requests_in_vain(client: str) -> int:
    if client == TANSTACK:
        command = [*polling.TANSTACK_COMMAND, "failure", str(FAILURE_SECONDS)]
        return int(subprocess.check_output(command))

    def hold(request: Request) -> Response | None:
        wait = request.headers.get("Prefer", "wait=0").partition(",")[0]
        if wait == "wait=0":
            return Response(200, {"scores": {}})
        exchange, applied = browser.exchanges[-1], {"Preference-Applied": wait}
        exchange.send_line()
        seconds = int(wait.removeprefix("wait="))
        browser.clock.call_later(seconds, lambda: exchange.end_stream(applied))
        return None

    browser = FakeBrowser(hold, streams=True)
    session = {"id": "visitor", "site": "bench"}
    polling.client_on(browser.open(), client, session, Record()).watch(["never"])
    browser.clock.advance(FAILURE_SECONDS + 0.5)
    return len(browser.exchanges)
