"""Python takes over the screen that the server drew."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from fewer import Response
from fewer.browser import Browser
from fewer.text import from_json
from shortlist.browser import identity
from shortlist.browser.app import App
from shortlist.browser.renderer import Renderer, element
from shortlist.browser.router import here
from shortlist.browser.stored import StoredText
from shortlist.screens.address import Address
from shortlist.screens.routes import screen_for
from shortlist.screens.state import VisitorState

if TYPE_CHECKING:
    from typing import Any

# JSON under this localStorage key overrides the server's delivery settings, for this browser.
OVERRIDES = "shortlist:delivery"

app: App | None = None


def start() -> None:
    browser = Browser()
    boot = from_json(element("boot").textContent)
    screen = screen_for(Address(here()), VisitorState(boot["session"]))
    screen.take({name: Response(*reply) for name, reply in boot["replies"].items()})
    renderer = Renderer(screen)

    def carry_on(session: dict[str, Any], deleted_owner: str) -> None:
        global app
        same_visitor = session["id"] == boot["session"]["id"]
        if same_visitor:
            boot["session"]["key"], session = session["key"], boot["session"]
        session["delivery"].update(_overrides(browser))
        first = screen if same_visitor else screen_for(screen.address, VisitorState(session))
        app = App(browser, first, renderer)
        if deleted_owner:
            app.forget(deleted_owner)
        if not same_visitor:
            app.page.load()
        else:
            app.page.take_over()
            if _is_out_of_date(app):
                app.page.refresh()
        renderer.enable_controls()
        app.draw()

    identity.establish(browser, boot["session"], carry_on)


def _overrides(browser: Browser) -> dict[str, Any]:
    overrides = from_json(StoredText(browser, OVERRIDES).get())
    return overrides if isinstance(overrides, dict) else {}


def _is_out_of_date(app: App) -> bool:
    """Whether the page came from the history's cache, or a report has been saved since."""
    arrivals = js.performance.getEntriesByType("navigation")
    if arrivals.length and arrivals[0].type == "back_forward":
        return True
    outbox = app.client.outbox
    newest_queued = max([0] + [report["at"] for report in outbox.waiting()])
    return bool(outbox.latest > max(app.state.session["latest"], newest_queued))
