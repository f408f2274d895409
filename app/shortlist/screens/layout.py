"""The frame around every screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.text import to_json
from shortlist.screens import words
from shortlist.screens.html import Html, button, h
from shortlist.screens.routes import ROUTES

if TYPE_CHECKING:
    from shortlist.contract.pages import Boot
    from shortlist.screens.screen import Screen


def first_screen(screen: Screen, boot: Boot) -> str:
    """The whole body, and in it the data from which Python will carry on."""
    main = h(
        "main",
        [h("div", content, id=name) for name, content in screen.regions()],
        id="main",
        tabindex=-1,
        data_page=screen.name,
    )
    frame = [
        h("a.skip", "Skip to the content", href="#main"),
        h("header", h("span.brand", "Shortlist"), navigation(screen.name)),
        main,
        h(
            "aside",
            status(0, ""),
            h("p.unseen", id="announcer", role="status"),
            aria_label="Status",
        ),
    ]
    # Until Python runs, a button that needs it is disabled. Text cannot be mistaken for the
    # attribute, because a quotation mark in text has been escaped.
    html = "".join([part.text for part in frame])
    html = html.replace(' data-action="', ' disabled data-needs-python data-action="')
    data = Html(to_json(boot).replace("<", "\\u003c"))
    return html + h("script", data, type="application/json", id="boot").text


def navigation(page: str) -> Html:
    links = [
        h("a", route.label, href=route.path, aria_current=route.screen.name == page and "page")
        for route in ROUTES
        if route.label
    ]
    return h("nav", links, id="navigation", aria_label="Main")


def status(unsaved: int, error: str) -> Html:
    return h(
        "div",
        error and h("p.problem", error, " ", button("Dismiss", "dismiss", ".link")),
        unsaved > 0 and h("p.saving", words.count(unsaved, "choice"), " waiting to be saved"),
        id="status",
    )
