"""Which screen an address shows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens.carousel import CarouselScreen
from shortlist.screens.job import JobScreen
from shortlist.screens.profile import ProfileScreen
from shortlist.screens.search import SearchScreen
from shortlist.screens.shortlist import ShortlistScreen

if TYPE_CHECKING:
    from shortlist.screens.address import Address
    from shortlist.screens.screen import Screen
    from shortlist.screens.state import VisitorState

SCREENS: dict[str, type[Screen]] = {
    "/": SearchScreen,
    "/carousel": CarouselScreen,
    "/shortlist": ShortlistScreen,
    "/profile": ProfileScreen,
}


def is_page(path: str) -> bool:
    return path in SCREENS or (path.startswith("/jobs/") and path.count("/") == 2)


def screen_for(address: Address, state: VisitorState) -> Screen:
    return SCREENS.get(address.path, JobScreen)(address, state)
