"""What index.html runs: the app, on the real browser and its document."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from fewer.browser import Browser
from shortlist.browser.dom import Dom
from shortlist.browser.startup import take_over

if TYPE_CHECKING:
    from shortlist.browser.app import App

app: App | None = None  # For a script that is run in the page later, such as a benchmark's.


def start() -> None:
    browser = Browser()
    if getattr(js.document, "prerendering", False):  # Nobody may ever look at this page.
        browser.listen(js.document, "prerenderingchange", lambda event: _take_over(browser))
    else:
        _take_over(browser)


def _take_over(browser: Browser) -> None:
    take_over(browser, Dom(browser), _keep)


def _keep(started: App) -> None:
    global app
    app = started
