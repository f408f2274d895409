"""What outlasts a page in one tab, and so what every page is given."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol

from fewer.host import Alarm
from shortlist.browser import identity
from shortlist.browser.client import Client
from shortlist.browser.router import Router
from shortlist.browser.stored import StoredText
from shortlist.screens import layout

if TYPE_CHECKING:
    from collections.abc import Callable

    from fewer.browser import Browser
    from shortlist.browser.document import Document
    from shortlist.browser.renderer import Renderer
    from shortlist.screens.address import Address
    from shortlist.screens.screen import Screen
    from shortlist.screens.state import VisitorState


class OpenPage(Protocol):
    """What a tab needs of the page that it shows."""

    @property
    def screen(self) -> Screen: ...
    def refresh(self) -> None: ...
    def changed(self, what: str) -> None: ...
    def close(self) -> None: ...


class Tab:
    """`page` gives the page that is open, and `on_arrive` opens the one at a new address."""

    def __init__(
        self,
        browser: Browser,
        document: Document,
        renderer: Renderer,
        state: VisitorState,
        page: Callable[[], OpenPage],
        on_arrive: Callable[[Address], None],
    ) -> None:
        self.browser = browser
        self.clock = browser.clock
        self.document = document
        self.renderer = renderer
        self.state = state
        self._page = page
        session = state.session
        self._notice = identity.notice(browser)
        self.error = self._notice.get() or ""
        self._redraw = Alarm(self.clock, self.draw)
        self._session_change = StoredText(browser, f"shortlist:{session['site']}:news")
        self.draft = self._draft_of(session["id"])
        self.watcher = identity.SessionWatcher(browser, session, self.refresh, self._lost_visitor)
        self.client = Client(browser, state, self._changed, self._lost_choice, self.watcher.check)
        self.router = Router(document, on_arrive)
        browser.on("storage", self._storage_changed)
        browser.on("resume", self.refresh)
        browser.on("visible", self.watcher.check)
        document.listen("focus", lambda event: self.watcher.check())

    def draw(self) -> None:
        self._redraw.stop()
        self.renderer.draw(self._page().screen, layout.status(len(self.client.unsaved), self.error))

    def show_error(self, error: str) -> None:
        self.error = error
        self.renderer.announce(error)
        self.draw()

    def clear_error(self, error: str) -> None:
        """Unless another has taken its place."""
        if self.error == error:
            self.error = ""
            self.draw()

    def dismiss_error(self) -> None:
        self.error = ""
        self._notice.set(None)

    def refresh(self) -> None:
        """What has been read may be out of date."""
        self.client.prefetcher.clear()
        self._page().refresh()

    def tell_other_tabs(self) -> None:
        """The résumé has changed, or the visitor has."""
        self._session_change.set(self.browser.new_id())

    def forget(self, visitor: str) -> None:
        """Remove what this browser holds of a deleted visitor."""
        self.client.outbox.forget(visitor)
        self._draft_of(visitor).set(None)

    def restart(self) -> None:
        """Start afresh as another visitor, so that nothing of this one lingers."""
        self._page().close()
        self.document.reload()

    def _draft_of(self, visitor: str) -> StoredText:
        """Their résumé as they have edited it, until it is saved."""
        return StoredText(self.browser, f"shortlist:{self.state.session['site']}:draft:{visitor}")

    def _lost_visitor(self, deleted_owner: str) -> None:
        if deleted_owner:
            self.forget(deleted_owner)
        self.restart()

    def _storage_changed(self, key: str | None) -> None:
        if key == self._session_change.key:
            self.watcher.check()

    def _changed(self, what: str) -> None:
        self._redraw.ring_by(self.clock.now())
        self._page().changed(what)

    def _lost_choice(self, reason: str) -> None:
        self.show_error("A choice could not be saved: " + reason)
        self._page().refresh()
