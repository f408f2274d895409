"""Which screen an address shows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.ui.views.carousel import CarouselScreen
from shortlist.ui.views.job import JobScreen
from shortlist.ui.views.profile import ProfileScreen
from shortlist.ui.views.search import SearchScreen
from shortlist.ui.views.shortlist import ShortlistScreen

if TYPE_CHECKING:
    from shortlist.ui.views.address import Address
    from shortlist.ui.views.known import Known
    from shortlist.ui.views.screen import Screen

SCREENS: dict[str, type[Screen]] = {
    "/": SearchScreen,
    "/carousel": CarouselScreen,
    "/shortlist": ShortlistScreen,
    "/profile": ProfileScreen,
}


def is_page(path: str) -> bool:
    return path in SCREENS or (path.startswith("/jobs/") and path.count("/") == 2)


def screen_for(address: Address, known: Known) -> Screen:
    return SCREENS.get(address.path, JobScreen)(address, known)
