"""How soon results show and Python is ready, beside an empty PyScript page in the same run.

Every visit is made by Chromium, throttled to 4G. A cold one has a new profile; a cached one is
the next tab in that profile. Times are from the start of navigation, by the page's own clock.
"""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, get_args

from playwright.sync_api import BrowserContext, sync_playwright

from shortlist.bundler.manifest import Runtime
from shortlist.bundler.release import CHECKOUT
from tests.chromium import ARGS, find_chromium
from tests.servers import Server
from tests.sites import serving, stock_pyscript

JOBS = CHECKOUT.parent / "shared/data/nyc-jobs.csv.gz"
RUNS = 3
FOUR_G = {
    "offline": False,
    "latency": 60,
    "downloadThroughput": 9e6 / 8,
    "uploadThroughput": 9e6 / 8,
}

# Each row: its label, the page, the visit, the moment, and the most that its ratio may be.
# The baseline is always the moment that the empty page's Python runs, on the same kind of visit.
ROWS = [
    ("Results visible, cold", "pyodide", "cold", "visible", 0.08),
    ("App ready on Pyodide, cold", "pyodide", "cold", "ready", 0.7),
    ("App ready on Pyodide, cached", "pyodide", "cached", "ready", 0.55),
    ("App ready on MicroPython, cold", "micropython", "cold", "ready", 0.15),
]

EMPTY_PAGE = """<!doctype html>
<title>Empty</title>
<script type="module" src="/pyscript/core.js"></script>
<script type="py" config='{"interpreter": "/pyodide/pyodide.mjs"}'>
import js
js.document.documentElement.setAttribute("data-ready", "")
</script>
"""

# No frame is drawn while a stylesheet is awaited, and a task queued by a frame runs after it.
STOPWATCH = """
window.moments = {};
const note = (name) => (moments[name] ??= performance.now() / 1000);
new MutationObserver(() => {
  if (document.documentElement.hasAttribute("data-ready")) note("ready");
  if (!moments.visible && document.querySelector("[data-job-id]"))
    requestAnimationFrame(() => setTimeout(note, 0, "visible"));
}).observe(document, { subtree: true, childList: true, attributeFilter: ["data-ready"] });
"""

RESULT = """() => ({
  ...moments,
  bytes: performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0),
})"""


def measure() -> dict[str, Any]:
    """The rows of the table, each the median of RUNS visits."""
    with ExitStack() as stack:
        urls = {"empty": stack.enter_context(serving(stock_pyscript({"/": EMPTY_PAGE})))}
        for runtime in get_args(Runtime):
            urls[runtime] = stack.enter_context(_shortlist(runtime)) + "/?q=nurse"
        _round(urls)  # Not counted: the servers are still warming up.
        rounds = [_round(urls) for _ in range(RUNS)]

    def middle(page: str, visit: str, figure: str) -> float:
        return median(visits[page, visit][figure] for visits in rounds)

    rows = [
        {
            "measure": label,
            "seconds": round(middle(page, visit, moment), 3),
            "baseline_seconds": round(middle("empty", visit, "ready"), 3),
            "ratio": round(middle(page, visit, moment) / middle("empty", visit, "ready"), 3),
            "target": target,
        }
        for label, page, visit, moment, target in ROWS
    ]
    return {
        "rows": rows,
        "cold_bytes": {page: middle(page, "cold", "bytes") for page in urls},
        "jobs": JOBS.name if JOBS.exists() else "the sample postings",
        "runs": RUNS,
    }


def _round(urls: dict[str, str]) -> dict[tuple[str, str], dict[str, float]]:
    """Visit the pages in turn, so that a busy spell on the machine falls on them all."""
    visits = {}
    with sync_playwright() as playwright:
        for page, url in urls.items():
            with (
                TemporaryDirectory() as profile,
                playwright.chromium.launch_persistent_context(
                    profile, executable_path=find_chromium(), args=ARGS
                ) as browser,
            ):
                time.sleep(2)  # Chromium goes on starting up after it first answers.
                for visit in ("cold", "cached"):
                    visits[page, visit] = _visit(browser, url)
    return visits


def _visit(browser: BrowserContext, url: str) -> dict[str, float]:
    with browser.new_page() as page:
        page.add_init_script(STOPWATCH)
        devtools = browser.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", FOUR_G)
        page.goto(url, wait_until="commit")
        page.wait_for_function("window.moments?.ready", polling=250, timeout=120_000)
        return page.evaluate(RESULT)


@contextmanager
def _shortlist(runtime: Runtime) -> Iterator[str]:
    jobs = ["--jobs", JOBS] if JOBS.exists() else []
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder, "data"), "--runtime", runtime, *jobs) as server,
    ):
        yield server.url


if __name__ == "__main__":
    print(json.dumps(measure(), indent=2))
