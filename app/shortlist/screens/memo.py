"""Elements that are drawn again only when what they show has changed."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from shortlist.screens.html import Html

    T = TypeVar("T")

MAX_ELEMENTS = 1200


class Memo:
    """It lets a vote redraw one row of a long list, and the renderer touch only that row."""

    def __init__(self) -> None:
        self._drawn: dict[str, tuple[object, Any]] = {}
        self._changes: list[tuple[str, str, str]] = []

    def value(self, key: str, inputs: object, draw: Callable[[], T]) -> T:
        """`draw` must depend on nothing but `inputs`."""
        before = self._drawn.get(key)
        if not before or before[0] != inputs:
            if len(self._drawn) >= MAX_ELEMENTS:
                self._drawn.clear()
            before = self._drawn[key] = (inputs, draw())
        drawn: T = before[1]
        return drawn

    def element(self, element_id: str, inputs: object, draw: Callable[[], Html]) -> Html:
        """As `value`, for the element of this id. A change to it is noted for the renderer."""
        before = self._drawn.get(element_id)
        html = self.value(element_id, inputs, draw)
        if before and before[1] is not html and before[1].text != html.text:
            self._changes.append((element_id, before[1].text, html.text))
        return html

    def take_changes(self) -> list[tuple[str, str, str]]:
        """The id, the old HTML and the new HTML of each element that has changed since."""
        changes, self._changes = self._changes, []
        return changes
