"""Real Chromium, and a way into the Python of the app's own page."""

from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

from tests.chromium import ARGS, find_chromium
from tests.servers import wait_until

INTERPRETERS = {"pyodide": "Pyodide", "micropython": "MicroPython"}

# PyScript runs a script that is added later in the interpreter that it has already started.
_RUN_PYTHON = """source => {
  const type = document.querySelector("script[type=py], script[type=mpy]").type;
  const script = Object.assign(document.createElement("script"), { type, textContent: source });
  script.setAttribute("target", "head");
  document.head.append(script);
}"""


@contextmanager
def chromium() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium(), args=ARGS) as browser,
    ):
        yield browser


@contextmanager
def watched_page(browser: Browser, origin: str) -> Iterator[Page]:
    """A page in a new profile. An error in it, or a request to another origin, is a failure."""
    faults = []

    def note_request(url: str) -> None:
        if urlsplit(url).scheme not in ("blob", "data") and not url.startswith(origin + "/"):
            faults.append(f"a request to {url}")

    def note_error(text: str) -> None:
        if "status of 503" not in text:
            faults.append(text)

    with browser.new_context(base_url=origin) as context:
        context.set_default_timeout(120_000)
        context.on("request", lambda request: note_request(request.url))
        context.on("weberror", lambda error: note_error(str(error.error)))
        context.on("console", lambda line: line.type == "error" and note_error(line.text))
        try:
            yield context.new_page()
        finally:
            if faults:
                raise RuntimeError(f"The page made {faults[:5]}")


def open_app(page: Page, path: str, source: str) -> None:
    """Open the app, and run `source` in it, which must end by setting `js.probe`."""
    page.goto(path)
    page.locator("html[data-ready]").wait_for(state="attached")
    page.evaluate(_RUN_PYTHON, source)
    wait_until(lambda: page.evaluate("'probe' in window"))
