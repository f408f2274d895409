"""What a report costs the page's main thread while the server is down, beside two peers."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page
from starlette.responses import JSONResponse
from starlette.routing import Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from bench.browsers import INTERPRETERS, chromium, open_app, watched_page
from bench.charts import bars
from bench.page import Section, Target, table
from bench.sites import data_folder, job_ids
from shortlist.server.api.app import create_app
from shortlist.server.assets import Assets
from shortlist.server.settings import Settings
from shortlist.server.site import Site
from shortlist.server.storage.database import Database
from tests.servers import wait_until
from tests.sites import serving

HERE = Path(__file__).parent
PEERS = {"amplitude": "Amplitude", "snowplow": "Snowplow"}
OURS = {runtime: f"fewer on {name}" for runtime, name in INTERPRETERS.items()}
CLIENTS = OURS | PEERS | {"storage": "The two writes alone", "nothing": "No client"}

ROUNDS = 3
WARM_UP = 50
REPORTS = 25
GAP = 0.2
AFTERMATH = 1
BACKLOG = 1000

PROBE = """
import js
from pyscript.ffi import create_proxy
from shortlist.ui.main import app

js.pending = create_proxy(lambda: len(app.client.outbox.waiting()))
js.probe = create_proxy(lambda job: app.client.view({"id": job, "online": False}))
"""

MAKE_REPORTS = """async ([jobs, gap, aftermath]) => {
  const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));
  for (const job of jobs) {
    probe(job);
    if (gap) await sleep(gap);
  }
  await sleep(aftermath);
}"""


class Outage:
    """The real app and the peers' pages. While `down`, it answers every POST with 503."""

    def __init__(self, app: ASGIApp) -> None:
        self.down = False
        self.refused = 0
        routes = [
            Route("/collect", JSONResponse({"code": 200})),
            Mount("/pages", StaticFiles(directory=HERE / "peers")),
            Mount("/peers", StaticFiles(directory=HERE / "node_modules")),
        ]
        self._app = Router(routes, default=app)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refuse = self.down and scope["method"] == "POST"
        self.refused += refuse
        await (JSONResponse({"code": 503}, 503) if refuse else self._app)(scope, receive, send)


def section(effort: float) -> Section:
    rounds = max(1, round(ROUNDS * effort))
    samples: dict[tuple[str, int], list[float]] = defaultdict(list)
    with chromium() as browser, data_folder() as data:
        version, jobs = browser.version.partition(".")[0], job_ids(data)
        for _ in range(rounds):
            for client in CLIENTS:
                for pending, cost in _visit(browser, data, client, jobs):
                    samples[client, pending].append(cost)

    cost = {key: median(values) for key, values in samples.items()}

    def ratio(client: str, pending: int) -> float:
        return cost[client, pending] / min(cost[peer, pending] for peer in PEERS)

    def spread(client: str, pending: int) -> str:
        return f"{min(samples[client, pending]):.2f} to {max(samples[client, pending]):.2f} ms"

    levels = {0: "0 pending", BACKLOG: f"{BACKLOG:,} pending"}
    return Section(
        "Main-thread time",
        [
            bars(
                "main-thread",
                "Main-thread time a report",
                {
                    level: {label: cost[client, pending] for client, label in CLIENTS.items()}
                    for pending, level in levels.items()
                },
                "{:.2f} ms",
                ours=OURS.values(),
            ),
            table(
                [
                    "Client",
                    *(f"{what}, {n}" for n in levels.values() for what in ("Range", "Ratio")),
                ],
                [
                    [
                        label,
                        *(c for n in levels for c in (spread(name, n), f"{ratio(name, n):.2f}×")),
                    ]
                    for name, label in CLIENTS.items()
                ],
            ),
            f"""Each client gets a new profile in Chromium {version} and delivers {WARM_UP} reports.
            Then the server answers 503, and the client makes {REPORTS} reports, {GAP} s apart:
            first from an empty queue, and again with {BACKLOG:,} waiting. The time is all the CPU
            time of the page's main thread (DevTools' `ThreadTime`) until {AFTERMATH} s after the
            last, so it counts timers, storage callbacks, retries and garbage collection. The chart
            has the median of {rounds} rounds. Ratios are to the better peer.""",
            """Ours is a view reported in the app's own page. The peers are the versions in
            `bench/package.json`, in batches of five, with automatic capture and remote
            configuration off, and set to drop nothing. “No client” is the cost of the measuring
            itself, and is not subtracted. A run fails if a client loses a report or asks anything
            of another origin.""",
        ],
        [
            Target(
                f"Main-thread time a report on Pyodide, {level}",
                "the better of Amplitude and Snowplow",
                ratio("pyodide", pending),
                0.5,
            )
            for pending, level in levels.items()
        ],
    )


def _visit(
    browser: Browser, data: Path, client: str, jobs: list[str]
) -> Iterator[tuple[int, float]]:
    """The milliseconds a report, at each level of backlog."""
    with _site(data, client) as (outage, origin), watched_page(browser, origin) as page:
        if client in OURS:
            open_app(page, "/profile", PROBE)
        else:
            page.goto(f"/pages/{client}.html")
            page.wait_for_function("window.probe !== undefined")
        page.evaluate(MAKE_REPORTS, [jobs[:WARM_UP], 0.02, 1])
        page.evaluate("window.flush?.()")
        _await_pending(page, 0)
        outage.down = True
        for pending in (0, BACKLOG):
            page.evaluate(MAKE_REPORTS, [jobs[page.evaluate("pending()") : pending], 0, 1])
            _await_pending(page, pending)
            yield pending, _milliseconds_a_report(page, jobs[pending : pending + REPORTS])
            _await_pending(page, pending + REPORTS)
        if client in OURS | PEERS and not outage.refused:
            raise RuntimeError(f"{client} never met the outage")


def _milliseconds_a_report(page: Page, jobs: list[str]) -> float:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable")

    def thread_time() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "ThreadTime")

    started = thread_time()
    page.evaluate(MAKE_REPORTS, [jobs, GAP, AFTERMATH])
    elapsed = thread_time() - started
    devtools.detach()
    return 1000 * elapsed / len(jobs)


def _await_pending(page: Page, count: int) -> None:
    try:
        wait_until(lambda: page.evaluate("pending()") == count, 20)
    except AssertionError:
        found = page.evaluate("pending()")
        raise RuntimeError(f"{page.url} has {found} reports pending, not {count}") from None


@contextmanager
def _site(data: Path, client: str) -> Iterator[tuple[Outage, str]]:
    settings = Settings(client if client in OURS else "pyodide", rate=1e6)
    with closing(Database(data)) as database, closing(Site(database, settings)) as site:
        outage = Outage(create_app(site, Assets.load()))
        with serving(outage) as origin:
            yield outage, origin
