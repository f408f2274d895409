"""The list that a job was opened from, as the job's address names it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens.address import Address
from shortlist.screens.carousel import CarouselScreen
from shortlist.screens.html import Html, h
from shortlist.screens.query import is_number
from shortlist.screens.recent_lists import SeenList
from shortlist.screens.search import SearchScreen
from shortlist.screens.shortlist import ShortlistScreen
from shortlist.screens.state import VisitorState

if TYPE_CHECKING:
    from fewer import Response
    from shortlist.screens.list_screen import ListScreen

LISTS: dict[str, type[ListScreen]] = {
    "/": SearchScreen,
    "/carousel": CarouselScreen,
    "/shortlist": ShortlistScreen,
}
PREFIX = "list "


class Origin:
    """It reads the list only if this tab has not seen it as far as the next job."""

    def __init__(self, job: str, listed: ListScreen, row: int, state: VisitorState) -> None:
        self._job = job
        self._list = listed
        self._row = row
        self._lists = state.lists
        self._seen = state.lists.get(listed.list_url()) or SeenList(listed.list_url(), [], True)
        self._seen.opened = self._seen.opened or job
        listed.restore(self._seen.jobs, max(row, len(self._seen.jobs)) + 1)

    def reads(self) -> dict[str, str]:
        ids = self._seen.ids()
        if self._job in (ids[:-1] if self._seen.has_more else ids):
            return {}
        return {PREFIX + name: url for name, url in self._list.list_reads().items()}

    def take(self, replies: dict[str, Response]) -> None:
        ours = {name[len(PREFIX) :]: replies[name] for name in replies if name.startswith(PREFIX)}
        if ours and all(reply.ok for reply in ours.values()):
            self._list.take(ours)
            self._seen.jobs, self._seen.has_more = list(self._list.jobs()), self._list.has_more()
            self._lists.add(self._seen)

    def following(self) -> list[str]:
        return self._seen.ids()[self._next_index() :]

    def way_back(self) -> Html:
        url = self._list.url_showing(max(self._row, len(self._seen.jobs)))
        return h("a.back", self._list.way_back, href=url + "#job-" + self._job)

    def way_on(self) -> Html | None:
        following = self.following()
        if not following:
            return None
        url = self._list.link_to(following[0], self._next_index() + 1)
        return h("a.next", "Next job", href=url, id="next")

    def _next_index(self) -> int:
        """A job can leave its list, after a vote for example. Another then has its row."""
        ids = self._seen.ids()
        return ids.index(self._job) + 1 if self._job in ids else max(self._row - 1, 0)


def origin_of(job: str, address: Address, state: VisitorState) -> Origin | None:
    """`from` can name only one of this site's lists, so the way back never leads elsewhere."""
    source = Address(address.params.get("from", ""))
    if source.path not in LISTS:
        return None
    # With a state of its own, the list's cards cannot replace the job's fuller score.
    listed = LISTS[source.path](source, VisitorState(state.session))
    row = address.params.get("row", "")
    return Origin(job, listed, int(row) if is_number(row) else 0, state)
