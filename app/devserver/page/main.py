"""Starts the app on a browser that is being watched, and adds the button that opens the panel."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from devserver.page.recorder import Recorder
from fewer.browser import Browser
from fewer.browser.values import attempt, read_property
from fewer.text import from_json
from shortlist.browser.dom import Dom, element
from shortlist.browser.startup import take_over

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from devserver.page.panel import Panel
    from shortlist.browser.app import App

OPEN_KEY = "shortlist:dev-panel"
FRAME = (
    '<section id="dev" aria-label="Developer tools">'
    '<button type="button" id="dev-toggle" aria-expanded="false">Developer tools</button>'
    "</section>"
)


def start() -> None:
    browser = Browser()
    recorder = Recorder(browser)
    started: list[App] = []  # Empty until the visitor is known, which a fault can hold up.
    take_over(browser, Dom(browser), started.append)
    Toggle(browser, lambda: _panel(browser, recorder, lambda: started[0] if started else None))


def _panel(browser: Browser, recorder: Recorder, app: Callable[[], App | None]) -> Panel:
    from devserver.page.panel import Panel  # Not compiled until it is asked for.

    return Panel(browser, recorder, app)


def faults() -> dict[str, Any]:
    """As live.js last heard them from the server."""
    return from_json(getattr(js.window, "devFaults", None)) or {}


def _session_storage(method: str, *arguments: str) -> Any:
    """It belongs to this tab and outlasts a reload. A browser may refuse it."""
    try:
        return attempt(read_property(js.window, "sessionStorage"), method, *arguments)
    except OSError:
        return None


class Toggle:
    """It says when a fault is on, so that a forgotten one is not mistaken for a bug."""

    def __init__(self, browser: Browser, make_panel: Callable[[], Panel]) -> None:
        self._make_panel = make_panel
        self._panel: Panel | None = None
        js.document.body.insertAdjacentHTML("beforeend", FRAME)
        self._button = element("dev-toggle")
        browser.listen(self._button, "click", self._toggle)
        browser.listen(js.window, "devfaults", self._show_faults)
        self._show_faults()
        if _session_storage("getItem", OPEN_KEY) == "true":
            self._toggle()

    def _toggle(self, event: Any = None) -> None:
        self._panel = self._panel or self._make_panel()
        self._panel.toggle(faults())
        is_open = "true" if self._panel.is_open else "false"
        self._button.setAttribute("aria-expanded", is_open)
        _session_storage("setItem", OPEN_KEY, is_open)

    def _show_faults(self, event: Any = None) -> None:
        faulty = any(on for name, on in faults().items() if name != "retry_after")
        self._button.textContent = "Developer tools" + (" · faults on" if faulty else "")
        self._button.className = "faulty" if faulty else ""
        if self._panel:
            self._panel.show_faults(faults())
