"""Draws screens in the document, and tells a screen reader what has happened."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens import layout
from shortlist.screens.html import Html, h

if TYPE_CHECKING:
    from collections.abc import Sequence

    from shortlist.browser.document import Document
    from shortlist.screens.screen import Screen

MOST_CHANGES = 4


class Renderer:
    """Touches only the regions whose HTML has changed, and within them only what differs."""

    def __init__(self, document: Document, first: Screen | None) -> None:
        """Take over `first`, if the server has drawn it."""
        self._document = document
        self._page = ""
        self.screen = first  # The one that was drawn last.
        regions = _regions(first) if first else []
        self._names = [name for name, _ in regions]
        self._drawn = {name: html.text for name, html in regions}

    def draw(self, screen: Screen, status: Html) -> None:
        document = self._document
        focused = document.focused()
        regions = _regions(screen)
        names = [name for name, _ in regions]
        if names != self._names:
            document.set_attribute("main", "data-page", screen.name)
            document.set_content("main", "".join([html.text for _, html in regions]))
            self._names = names
            self._drawn = {name: html.text for name, html in regions}
        changes = screen.state.memo.take_changes()
        is_new, self.screen = screen is not self.screen, screen
        for name, html in regions:
            if name not in screen.deferred():
                self._patch(name, html, changes, is_new)
        if screen.name != self._page:
            self._page = screen.name
            self._patch("navigation", layout.navigation(screen.name))
        self._patch("status", status)
        document.set_title(screen.title())
        # A control that has moved loses its focus, and one that has gone leaves it nowhere.
        if focused and document.focused() is None:
            document.focus(focused if document.has(focused) else "main")

    def draw_status(self, status: Html) -> None:
        """Only the notices above the screen."""
        self._patch("status", status)

    def focus(self, element_id: str) -> None:
        if self._document.has(element_id):
            self._document.focus(element_id)

    def announce(self, text: str) -> None:
        self._document.set_text("announcer", text)

    def _patch(
        self,
        name: str,
        html: Html,
        changes: Sequence[tuple[str, str, str]] = (),
        is_new: bool = False,
    ) -> None:
        """If a few of the memo's `changes` are all that differs, only those are touched."""
        drawn = before = self._drawn.get(name, "")
        if drawn == html.text:
            return
        self._drawn[name] = html.text
        inside = [each for each in changes[:MOST_CHANGES] if each[1] in drawn]
        for _, old, new in inside:
            drawn = drawn.replace(old, new)
        for element_id, old, new in inside if drawn == html.text else [(name, before, html.text)]:
            start = new[: new.index(">") + 1]
            # For a new screen it is quicker to replace the content, unless the person is using it.
            if is_new and old.startswith(start) and not self._document.is_in_use(element_id):
                self._document.set_content(element_id, new[len(start) : new.rindex("<")])
            else:
                self._document.morph(element_id, new)


def _regions(screen: Screen) -> list[tuple[str, Html]]:
    return [(name, h("div", content, id=name)) for name, content in screen.regions()]
