"""The list that a job was opened from, as the job's address names it."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from shortlist.screens.address import Address
from shortlist.screens.html import Html, h
from shortlist.screens.query import is_number
from shortlist.screens.recent_lists import SeenList
from shortlist.screens.routes import screen_for
from shortlist.screens.state import VisitorState

if TYPE_CHECKING:
    from fewer import Response
    from shortlist.contract.jobs import Card
    from shortlist.screens.list_screen import ListScreen

LISTS = ("/", "/carousel", "/shortlist")
PREFIX = "list "


class Origin:
    """It reads the list only if this tab has not seen it as far as the next job."""

    def __init__(self, job: str, listed: ListScreen, row: int, state: VisitorState) -> None:
        self._job = job
        self._list = listed
        self._row = row
        self._state = state
        self.url = listed.list_url()
        self._seen = state.lists.get(self.url) or SeenList(self.url, [], True)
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
            self._state.lists.add(self._seen)
            for card in self._seen.jobs:
                known = self._state.score(card["id"])
                self._state.add_card(card)
                if known["state"] == "ready":
                    self._state.scores[card["id"]] = known

    def beside(self) -> list[Card]:
        """The jobs that a wide screen lists beside the open one."""
        return self._seen.jobs if self._list.name == "search" else []

    def card(self) -> Card | None:
        """The open job, as its list had it."""
        found = [card for card in self._seen.jobs if card["id"] == self._job]
        return found[0] if found else None

    def link_to(self, index: int) -> str:
        return self._list.link_to(self._seen.jobs[index]["id"], index + 1)

    def step(self, by: int) -> str:
        """The address of the next job, or with -1 the one before. It is empty if there is none."""
        index = self._next_index()
        if by < 0:
            index -= 2 if self.card() else 1
        return self.link_to(index) if 0 <= index < len(self._seen.jobs) else ""

    def back_url(self) -> str:
        return self._list.url_showing(max(self._row, len(self._seen.jobs))) + "#job-" + self._job

    def following(self) -> list[str]:
        return self._seen.ids()[self._next_index() :]

    def way_back(self) -> Html:
        return h("a.back", self._list.way_back, href=self.back_url())

    def way_on(self) -> Html | None:
        url = self.step(1)
        return h("a.next", "Next job", href=url, id="next") if url else None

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
    listed = cast("ListScreen", screen_for(source, VisitorState(state.session)))
    row = address.params.get("row", "")
    return Origin(job, listed, int(row) if is_number(row) else 0, state)
