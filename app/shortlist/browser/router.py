"""Links, forms and the Back button, handled without loading another document."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens.address import Address, link
from shortlist.screens.query import query_of
from shortlist.screens.routes import is_page

if TYPE_CHECKING:
    from collections.abc import Callable

    from shortlist.browser.document import Document
    from shortlist.browser.events import Event

MAX_PLACES = 100


class Router:
    """Calls `on_arrive` with each new address."""

    def __init__(self, document: Document, on_arrive: Callable[[Address], None]) -> None:
        self._document = document
        self._on_arrive = on_arrive
        self._url = document.url()
        self._places: dict[str, tuple[float, str]] = {}  # By URL: the scroll, and the focus.
        self._returning_to: tuple[float, str] | None = None
        self.returning = False  # Whether this page was reached by Back, or by a way back.
        document.listen("click", self._clicked)
        document.listen("submit", self._submitted)
        document.listen("popstate", self._popped)

    def go(self, url: str, returning: bool = False) -> None:
        if url != self._document.url():
            self._document.push_url(url)
        self._arrive(returning)

    def replace(self, url: str) -> None:
        """Change the address, and stay on the page."""
        self._document.replace_url(url)
        self._url = url

    def restore_place(self) -> str:
        """Once the page has its content, scroll to where it was left. Returns the id to focus."""
        place, self._returning_to = self._returning_to, None
        if place:
            self._document.scroll_to(place[0])
            return place[1]
        anchor = Address(self._url).fragment
        if self._document.has(anchor):
            self._document.scroll_into_view(anchor)
        return ""

    def _arrive(self, returning: bool) -> None:
        document = self._document
        if len(self._places) > MAX_PLACES:
            self._places.clear()
        left, self._url, self.returning = self._url, document.url(), returning
        self._places[left.partition("#")[0]] = (
            document.scroll_position(),
            document.focused() or "",
        )
        self._returning_to = self._places.get(self._url.partition("#")[0]) if returning else None
        document.scroll_to(0)
        self._on_arrive(Address(self._url))

    def _clicked(self, event: Event) -> None:
        anchor = event.target.closest("a[href]")
        if anchor is None or event.handled or not event.is_plain_click:
            return
        url = anchor.get("href")
        if is_page(Address(url).path):
            event.prevent_default()
            self.go(url, returning=anchor.has_class("back"))

    def _submitted(self, event: Event) -> None:
        if event.target.get("role") == "search":
            event.prevent_default()
            self.go(link("/", query_of(Address("/?" + event.fields))))

    def _popped(self, event: Event) -> None:
        url = self._document.url()
        if url.partition("#")[0] == self._url.partition("#")[0] and "#key=" not in url:
            self._url = url  # Only a jump within the page.
        else:
            self._arrive(returning=True)
