"""Python takes over the screen that the server drew."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from fewer import Response
from fewer.text import from_json
from shortlist.browser import identity
from shortlist.browser.app import App
from shortlist.browser.renderer import Renderer
from shortlist.browser.stored import StoredText
from shortlist.screens.address import Address
from shortlist.screens.routes import screen_for
from shortlist.screens.state import VisitorState

if TYPE_CHECKING:
    from collections.abc import Callable

    from fewer.browser import Browser
    from shortlist.browser.document import Document
    from shortlist.browser.tab import Tab
    from shortlist.contract.delivery import Delivery
    from shortlist.contract.pages import Boot
    from shortlist.contract.visitors import Session

# JSON under this localStorage key overrides the server's delivery settings, for this browser.
OVERRIDES = "shortlist:delivery"


def take_over(browser: Browser, document: Document, on_started: Callable[[App], None]) -> None:
    """`on_started` is called once it is known who the visitor is, and the page works."""
    boot: Boot = from_json(document.text("boot"))
    screen = screen_for(Address(document.url()), VisitorState(boot["session"]))
    screen.take({name: Response(*reply) for name, reply in boot["replies"].items()})
    renderer = Renderer(document, screen)

    def start_as(session: Session, deleted_owner: str) -> None:
        same_visitor = session["id"] == boot["session"]["id"]
        if same_visitor:
            boot["session"]["key"], session = session["key"], boot["session"]
        overrides = from_json(StoredText(browser, OVERRIDES).get())
        if isinstance(overrides, dict):
            session["delivery"].update(cast("Delivery", overrides))
        first = screen if same_visitor else screen_for(screen.address, VisitorState(session))
        app = App(browser, document, renderer, first)
        if deleted_owner:
            app.tab.forget(deleted_owner)
        if not same_visitor:
            app.page.load()
        else:
            app.page.take_over()
            if _is_out_of_date(app.tab):
                app.page.refresh()
        document.enable_controls()
        app.tab.draw()
        on_started(app)

    identity.establish(browser, boot["session"], start_as)


def _is_out_of_date(tab: Tab) -> bool:
    """Whether the page came from the history's cache, or a report has been saved since."""
    if tab.document.came_from_history():
        return True
    outbox = tab.client.outbox
    newest_queued = max([0] + [report["at"] for report in outbox.waiting()])
    return bool(outbox.latest > max(tab.state.session["latest"], newest_queued))
