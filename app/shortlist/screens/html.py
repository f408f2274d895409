"""HTML built from function calls. Anything that is not already `Html` is escaped."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

VOID = ("img", "input")


class Html:
    def __init__(self, text: str) -> None:
        self.text = text


def h(tag: str, *children: object, **attributes: object) -> Html:
    """`h("a.quiet", "Home", href="/")` is `<a class="quiet" href="/">Home</a>`.

    A child may be text, a number, `Html` or a list of these; None and False are left out, as
    children and as attributes. In an attribute's name, `_` stands for `-`.
    """
    name, _, classes = tag.partition(".")
    parts = ["<", name]
    if classes:
        parts.append(' class="' + escape(classes.replace(".", " ")) + '"')
    for key, value in attributes.items():
        if value is not None and value is not False:
            parts.append(" " + key.rstrip("_").replace("_", "-"))
            if value is not True:
                parts.append('="' + escape(str(value)) + '"')
    parts.append(">")
    if name not in VOID:
        _write(children, parts)
        parts.append("</" + name + ">")
    return Html("".join(parts))


def escape(text: str) -> str:
    text = text.replace("&", "&amp;").replace('"', "&quot;")
    return text.replace("<", "&lt;").replace(">", "&gt;")


def _write(children: Iterable[object], parts: list[str]) -> None:
    for child in children:
        if isinstance(child, Html):
            parts.append(child.text)
        elif isinstance(child, (list, tuple)):
            _write(child, parts)
        elif child is not None and child is not False:
            parts.append(escape(str(child)))


def button(label: object, action: str, style: str = "", **attributes: object) -> Html:
    """A button that calls the page's `on_<action>`."""
    return h("button" + style, label, type="button", data_action=action, **attributes)
