"""The frame around every screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.text import to_json
from shortlist.screens import words
from shortlist.screens.html import Html, button, h

if TYPE_CHECKING:
    from typing import Any

    from shortlist.screens.screen import Screen

LINKS = [
    ("search", "Search", "/"),
    ("carousel", "Carousel", "/carousel"),
    ("shortlist", "Shortlist", "/shortlist"),
    ("profile", "Profile", "/profile"),
]


def first_screen(screen: Screen, boot: dict[str, Any]) -> str:
    """The whole body, and in it the data from which Python will carry on."""
    main = h(
        "main",
        [h("div", content, id=name) for name, content in screen.regions()],
        id="main",
        tabindex=-1,
        data_module=screen.module,
    )
    frame = [
        h("a.skip", "Skip to the content", href="#main"),
        h("header", h("span.brand", "Shortlist"), navigation(screen.module)),
        main,
        h(
            "aside",
            status(0, ""),
            h("p.unseen", id="announcer", role="status"),
            aria_label="Status",
        ),
    ]
    # Until Python runs, a button that needs it is disabled rather than deaf. Text cannot be
    # mistaken for the attribute, because a quotation mark in text has been escaped.
    html = "".join([part.text for part in frame])
    html = html.replace(' data-action="', ' disabled data-waking data-action="')
    data = Html(to_json(boot).replace("<", "\\u003c"))
    return html + h("script", data, type="application/json", id="boot").text


def navigation(module: str) -> Html:
    links = [
        h("a", text, href=url, aria_current=name == module and "page") for name, text, url in LINKS
    ]
    return h("nav", links, id="navigation", aria_label="Main")


def status(unsaved: int, trouble: str) -> Html:
    return h(
        "div",
        trouble and h("p.problem", trouble, " ", button("Dismiss", "dismiss", ".link")),
        unsaved > 0 and h("p.saving", words.count(unsaved, "choice"), " waiting to be saved"),
        id="status",
    )
