"""Links, forms and the Back button, handled without loading another document."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from shortlist.browser.renderer import attribute, closest, element
from shortlist.screens.address import Address, link
from shortlist.screens.routes import is_page
from shortlist.screens.search import query_of

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer.browser import Browser


def here() -> str:
    return str(js.location.pathname + js.location.search + js.location.hash)


def is_plain_click(event: Any) -> bool:
    """With a key held, a click on a link means a new tab or window: the browser's business."""
    return not (event.button or event.ctrlKey or event.metaKey or event.shiftKey or event.altKey)


class Router:
    """Calls `on_arrive` with each new address."""

    def __init__(self, browser: Browser, on_arrive: Callable[[Address], None]) -> None:
        self._on_arrive = on_arrive
        self._url = here()
        self._places: dict[str, tuple[float, str]] = {}  # By URL: the scroll, and the focus.
        self._returning_to: tuple[float, str] | None = None
        browser.listen(js.window, "click", self._clicked)
        browser.listen(js.window, "submit", self._submitted)
        browser.listen(js.window, "popstate", self._popped)

    def go(self, url: str, returning: bool = False) -> None:
        if url != here():
            js.history.pushState(None, "", url)
        self._arrive(returning)

    def replace(self, url: str) -> None:
        """Change the address, and stay on the page."""
        js.history.replaceState(None, "", url)
        self._url = url

    def restore_place(self) -> str:
        """Once the page has its content, scroll to where it was left. Returns the id to focus."""
        place, self._returning_to = self._returning_to, None
        if place:
            js.window.scrollTo(0, place[0])
            return place[1]
        anchor = element(Address(self._url).fragment)
        if anchor is not None:
            anchor.scrollIntoView()
        return ""

    def _arrive(self, returning: bool) -> None:
        if len(self._places) > 100:
            self._places.clear()
        self._places[self._url] = (js.window.scrollY, attribute(js.document.activeElement, "id"))
        self._url = here()
        self._returning_to = self._places.get(self._url) if returning else None
        js.window.scrollTo(0, 0)
        self._on_arrive(Address(self._url))

    def _clicked(self, event: Any) -> None:
        anchor = closest(event.target, "a[href]")
        if anchor is None or event.defaultPrevented or not is_plain_click(event):
            return
        url = attribute(anchor, "href")
        if is_page(Address(url).path):
            event.preventDefault()
            self.go(url, returning=anchor.classList.contains("back"))

    def _submitted(self, event: Any) -> None:
        if attribute(event.target, "role") == "search":
            event.preventDefault()
            fields = js.URLSearchParams.new(js.FormData.new(event.target)).toString()
            self.go(link("/", query_of(Address("/?" + fields))))

    def _popped(self, event: Any) -> None:
        url = here()
        if url.partition("#")[0] == self._url.partition("#")[0] and "#key=" not in url:
            self._url = url  # Only a jump within the page.
        else:
            self._arrive(returning=True)
