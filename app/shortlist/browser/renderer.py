"""The document: where views are drawn, and what a screen reader is told."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js
from pyscript.ffi import is_none

from shortlist.screens import layout
from shortlist.screens.html import Html, h

if TYPE_CHECKING:
    from typing import Any

    from shortlist.screens.screen import Screen


def element(element_id: str) -> Any:
    """The element, or None."""
    found = js.document.getElementById(element_id)
    return None if is_none(found) else found


def closest(target: Any, selector: str) -> Any:
    found = target.closest(selector) if hasattr(target, "closest") else None
    return None if is_none(found) else found


def attribute(target: Any, name: str) -> str:
    value = target.getAttribute(name)
    return "" if is_none(value) else str(value)


class Renderer:
    """Touches only the regions whose HTML has changed, and within them only what differs."""

    def __init__(self, first: Screen) -> None:
        """Take over `first`, which the server has drawn."""
        regions = _regions(first)
        self._names = [name for name, _ in regions]
        self._drawn = {name: html.text for name, html in regions}

    def enable_controls(self) -> None:
        for control in js.document.querySelectorAll("[data-waking]"):
            control.removeAttribute("data-waking")
            control.disabled = False
        js.document.documentElement.setAttribute("data-ready", "")

    def draw(self, screen: Screen, status: Html) -> None:
        focused = attribute(js.document.activeElement, "id")
        regions = _regions(screen)
        names = [name for name, _ in regions]
        if names != self._names:
            main = element("main")
            main.setAttribute("data-module", screen.module)
            main.innerHTML = "".join([html.text for _, html in regions])
            self._names = names
            self._drawn = {name: html.text for name, html in regions}
        for name, html in regions + [("navigation", layout.navigation(screen.module))]:
            self._patch(name, html)
        self._patch("status", status)
        js.document.title = screen.title()
        # A control that has moved loses its focus, and one that has gone leaves it nowhere.
        if focused and js.document.activeElement.tagName == "BODY":
            self.focus("main" if element(focused) is None else focused)

    def focus(self, element_id: str) -> None:
        target = element(element_id)
        if target is not None:
            target.focus(js.JSON.parse('{"preventScroll": true}'))

    def announce(self, text: str) -> None:
        element("announcer").textContent = text

    def _patch(self, name: str, html: Html) -> None:
        if self._drawn.get(name) != html.text:
            self._drawn[name] = html.text
            js.Idiomorph.morph(element(name), html.text)


def _regions(screen: Screen) -> list[tuple[str, Html]]:
    return [(name, h("div", content, id=name)) for name, content in screen.regions()]
