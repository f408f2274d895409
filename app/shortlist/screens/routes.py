"""The site's pages. The server, the router and the navigation bar all read this one table."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

    from shortlist.screens.address import Address
    from shortlist.screens.screen import Screen
    from shortlist.screens.state import VisitorState


class Route:
    """`{id}` in the path stands for any one segment. A `label` puts it in the navigation bar.

    The name `job` stands for `JobScreen` in `screens/job.py`, and for `JobPage` in
    `browser/pages/job.py`. Each is imported when it is first needed, so that a page starts sooner.
    """

    def __init__(self, path: str, name: str, label: str = "") -> None:
        self.path = path
        self.name = name
        self.label = label

    def matches(self, path: str) -> bool:
        wanted, given = self.path.split("/"), path.split("/")
        return len(wanted) == len(given) and all(
            segment == other or segment.startswith("{") for segment, other in zip(wanted, given)
        )


ROUTES = [
    Route("/", "search", "Search"),
    Route("/jobs/{job_id}", "job"),
    Route("/carousel", "carousel", "Carousel"),
    Route("/shortlist", "shortlist", "Shortlist"),
    Route("/profile", "profile", "Profile"),
    Route("/paste", "paste"),
    Route("/spreadsheet", "spreadsheet"),
]


def is_page(path: str) -> bool:
    return any(route.matches(path) for route in ROUTES)


def screen_for(address: Address, state: VisitorState) -> Screen:
    for route in ROUTES:
        if route.matches(address.path):
            screen: Screen = class_for(route.name, "shortlist.screens", "Screen")(address, state)
            return screen
    raise LookupError("No page is at " + address.path)


def class_for(name: str, package: str, suffix: str) -> Any:
    wanted = name[0].upper() + name[1:] + suffix
    return getattr(__import__(package + "." + name, None, None, [wanted]), wanted)
