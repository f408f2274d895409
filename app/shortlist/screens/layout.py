"""The frame around every screen."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from fewer.text import to_json
from shortlist.screens import words
from shortlist.screens.address import link
from shortlist.screens.html import Html, button, h
from shortlist.screens.routes import ROUTES

if TYPE_CHECKING:
    from shortlist.contract.pages import Boot
    from shortlist.screens.job import JobScreen
    from shortlist.screens.screen import Screen


def first_screen(screen: Screen, boot: Boot, release: str) -> str:
    """The whole body, and in it the data from which Python will carry on."""
    main = h(
        "main",
        [h("div", content, id=name) for name, content in screen.regions()],
        id="main",
        tabindex=-1,
        data_page=screen.name,
    )
    # Until Python runs, a control that needs it is disabled. Text cannot be mistaken for the
    # attribute, because a quotation mark in text has been escaped.
    disabled = " disabled data-needs-python"
    html = _frame(main, screen.name).replace(' data-action="', disabled + ' data-action="')
    html = html.replace(" data-early" + disabled, " data-early")
    job = viewed_job(screen)
    view = link("/forms/view", [("job", job)]) if job else None
    if view:
        html += h("noscript", h("img.unseen", src=view, alt="")).text
    return html + _data(boot, release, view)


def empty_frame(release: str) -> str:
    """The body that the service worker keeps. It has nothing of any visitor's."""
    main = h(
        "main", h("h1.unseen", "Shortlist"), h("p.loading", "Loading…"), id="main", tabindex=-1
    )
    return _frame(main, "") + _data(None, release, None)


def nothing_offline() -> Html:
    advice = h("p", "Nothing is kept in this browser yet. Reload the page once you are online.")
    return h("div", h("div.empty", h("h1", "The server could not be reached"), advice))


def viewed_job(screen: Screen) -> str:
    """The job of which a look at this screen is a view, if there is one."""
    is_job = screen.name == "job" and screen.status() == 200
    return cast("JobScreen", screen).job if is_job else ""


def _frame(main: Html, page: str) -> str:
    announcer = h("p.unseen", id="announcer", role="status")
    parts = [
        h("a.skip", "Skip to the content", href="#main"),
        h("header", h("span.brand", "Shortlist"), navigation(page)),
        h("aside", status(0, ""), announcer, aria_label="Status"),
        main,
    ]
    return "".join([part.text for part in parts])


def _data(boot: Boot | None, release: str, view: str | None) -> str:
    data = Html(to_json(boot).replace("<", "\\u003c"))
    tag = h(
        "script", data, type="application/json", data_release=release, data_view=view, id="boot"
    )
    return tag.text


def navigation(page: str) -> Html:
    links = [
        h("a", route.label, href=route.path, aria_current=route.name == page and "page")
        for route in ROUTES
        if route.label
    ]
    return h("nav", links, id="navigation", aria_label="Main")


def status(unsaved: int, error: str, delay: str = "") -> Html:
    return h(
        "div",
        error and h("p.problem", error, " ", button("Dismiss", "dismiss", ".link")),
        delay
        and h("p.notice.caution", delay, " ", button("Retry all", "retry", ".link", id="retry")),
        unsaved > 0 and h("p.saving", words.count(unsaved, "choice"), " waiting to be saved"),
        id="status",
    )
