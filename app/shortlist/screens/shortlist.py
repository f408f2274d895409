"""The jobs that the visitor has said Yes or Maybe to."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from fewer.poller import with_ids
from shortlist.contract.limits import MAX_IDS
from shortlist.screens import cards, controls, words
from shortlist.screens.html import Html, button, h
from shortlist.screens.list_screen import ListScreen

if TYPE_CHECKING:
    from fewer import Response
    from shortlist.contract.jobs import Card
    from shortlist.contract.lists import Cards
    from shortlist.screens.address import Address
    from shortlist.screens.screen import Regions
    from shortlist.screens.state import VisitorState

GROUPS = [("yes", "Yes"), ("maybe", "Maybe"), ("removed", "Removed just now")]


class ShortlistScreen(ListScreen):
    name = "shortlist"

    def __init__(self, address: Address, state: VisitorState) -> None:
        super().__init__(address, state)
        self.cards: dict[str, Card] = {}
        self.unsaved: list[str] = []  # Jobs with votes that the server has yet to hear of.
        self.exporting = False  # An export is waiting for scores.

    def reads(self) -> dict[str, str]:
        reads = {"saved": "/api/shortlist"}
        for start in range(0, len(self.unsaved), MAX_IDS):
            ids = self.unsaved[start : start + MAX_IDS]
            reads[f"unsaved {start}"] = with_ids("/api/jobs", ids)
        return reads

    def take(self, replies: dict[str, Response]) -> None:
        super().take(replies)
        for name in replies:
            listed = cast("Cards | None", self.body(name))
            for job in listed["jobs"] if listed else []:
                self.state.add_card(job)
                if self._group(job) != "removed":
                    self.cards[job["id"]] = job

    def jobs(self) -> list[Card]:
        """By group, and then the best score first."""
        order = [name for name, _ in GROUPS]
        ranked = [
            (order.index(self._group(job)), -self._points(key), key)
            for key, job in self.cards.items()
        ]
        return [self.cards[key] for _, _, key in sorted(ranked)]

    def missing_scores(self) -> int:
        """How many rows of an export would have no score."""
        kept = [key for key, job in self.cards.items() if self._group(job) != "removed"]
        return len([job for job in kept if self.state.score(job)["state"] != "ready"])

    def heading(self) -> str:
        return "Your shortlist"

    def regions(self) -> Regions:
        export = bool(self.cards) and button("Export CSV", "export")
        return [
            (
                "shortlist-head",
                [h("div.bar", h("h1", self.heading()), export), self._export_status()],
            ),
            ("shortlist-groups", self._groups()),
        ]

    def _export_status(self) -> Html | None:
        if not self.exporting:
            return None
        waiting = f"The export is waiting for {words.count(self.missing_scores(), 'score')}. "
        now = button("Export now", "export_now", ".link", id="export-now")
        return h("p.notice", waiting, now)

    def _groups(self) -> object:
        if self.body("saved") is None:
            return self.placeholder("saved")
        if not self.cards:
            return cards.empty(
                "Nothing here yet",
                h("p", "Jobs that you mark Yes or Maybe gather here, with the best match first."),
                h("a.button.primary", "Start voting", href="/carousel"),
            )
        sections: list[Html | None] = [cards.sample_notice(self.state)]
        jobs = self.jobs()
        for name, heading in GROUPS:
            rows = [self._row(job) for job in jobs if self._group(job) == name]
            if rows:
                title = h("h2", heading, " ", h("span.quiet", len(rows)))
                sections.append(h("section.group", title, h("ol.rows", rows), id="group-" + name))
        return sections

    def _row(self, job: Card) -> Html:
        url = self.link_to(job["id"])
        how = not job["url"] and h("a.button", "How to apply", href=url + "#apply")
        return cards.row(job, self.state, url, [how, controls.applying(job, self.state)])

    def _points(self, job: str) -> int:
        score = self.state.score(job)
        return score["score"] if score["state"] == "ready" else -1

    def _group(self, job: Card) -> str:
        vote = self.state.vote(job["id"])
        return vote if vote and vote != "no" else "removed"
