"""The Carousel: jobs as cards, shown one at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from shortlist.contract.limits import MAX_EXCLUDED
from shortlist.screens import cards, controls, example, query, suitability
from shortlist.screens.address import Address, link
from shortlist.screens.html import Html, button, h
from shortlist.screens.ranked_screen import RankedScreen

if TYPE_CHECKING:
    from collections.abc import Sequence

    from fewer import Response
    from shortlist.contract.jobs import Card
    from shortlist.contract.lists import CarouselCard, CarouselCards
    from shortlist.screens.screen import Regions
    from shortlist.screens.state import VisitorState

REFILL_AT = 10  # More are read when this many cards are left.
UNDO_DEPTH = 50
KEYS = [("←", "No"), ("M", "Maybe"), ("→", "Yes"), ("U", "Undo")]


class CarouselScreen(RankedScreen):
    name = "carousel"
    way_back = "Back to the Carousel"

    def __init__(self, address: Address, state: VisitorState) -> None:
        super().__init__(address, state)
        self.query = query.without(self.query, "sort")
        self.upcoming: list[CarouselCard] = []  # The first is the one on show.
        self.voted: list[CarouselCard] = []  # What Undo can bring back, the newest last.
        self.set_aside: list[CarouselCard] = []  # Decided elsewhere, where that may be undone.
        self.unsaved: list[str] = []  # Jobs with votes that the server has yet to hear of.
        self.exhausted = False

    @property
    def batch(self) -> CarouselCards | None:
        """The cards that were read last."""
        return cast("CarouselCards | None", self.body("cards"))

    def reads(self) -> dict[str, str]:
        return {"cards": self._url_without(self.upcoming)}

    def ranking_url(self) -> str:
        return self._url_without(self.upcoming[:1] + self.voted[::-1])

    def _url_without(self, cards: list[CarouselCard]) -> str:
        queued = [job for job in self.unsaved[::-1] if self.state.vote(job)]
        held = [job["id"] for job in cards] + queued
        return link("/api/carousel", self.query + [("exclude", ",".join(held[:MAX_EXCLUDED]))])

    def restore(self, jobs: Sequence[Card], rows: int) -> None:
        self.upcoming = cast("list[CarouselCard]", list(jobs))
        self.drop_voted()

    def has_more(self) -> bool:
        return not self.exhausted

    def take(self, replies: dict[str, Response]) -> None:
        super().take(replies)
        if self.batch is None:
            return
        self.ranking = self.suitability = self.batch
        arrived = self.batch["jobs"]
        held, undone = [job["id"] for job in self.upcoming], self.undone()
        for job in arrived:
            if job["id"] not in held:
                self.state.add_card(job)
                self.upcoming.insert(0 if job["id"] in undone else len(self.upcoming), job)
        self.exhausted = not arrived and self.batch["ranked"]
        self.drop_voted()

    def undone(self) -> list[str]:
        """Jobs that cannot be shown until the server hears that their votes are undone."""
        held = [job["id"] for job in self.upcoming]
        return [job for job in self.unsaved if not self.state.vote(job) and job not in held]

    def drop_voted(self) -> None:
        """Another tab or a queued report can decide a card, and can also bring one back."""
        undone = [job for job in self.voted if not self.state.vote(job["id"])]
        self.voted[:] = [job for job in self.voted if self.state.vote(job["id"])]
        cards, met = undone + self.set_aside + self.upcoming, set()
        self.upcoming, self.set_aside = [], []
        for job in cards:
            if job["id"] not in met:
                met.add(job["id"])
                (self.set_aside if self._is_decided(job["id"]) else self.upcoming).append(job)
        del self.set_aside[:-UNDO_DEPTH]

    def _is_decided(self, job: str) -> bool:
        return bool(self.state.vote(job) or self.state.application(job).value("stage"))

    def advance(self) -> None:
        self.voted.append(self.upcoming.pop(0))
        if len(self.voted) > UNDO_DEPTH:
            self.state.forget(self.voted.pop(0)["id"])

    def jobs(self) -> list[CarouselCard]:
        return self.upcoming

    def heading(self) -> str:
        return "Carousel"

    def regions(self) -> Regions:
        last = self.voted[-1]["id"] if self.voted else None
        undo = button("Undo", "undo", id="undo", value=last, aria_disabled=not last and "true")
        keys = [h("span", h("kbd", key), " ", meaning) for key, meaning in KEYS]
        return [
            ("carousel-head", [h("div.bar", h("h1", "Carousel"), undo), self._source()]),
            ("carousel-card", self._card(self.upcoming[0]) if self.upcoming else self._no_card()),
            (
                "carousel-help",
                [
                    self._widening(),
                    h("p.keys", keys),
                    h("p.swipes", "Swipe right for Yes, or left for No."),
                ],
            ),
        ]

    def _source(self) -> list[object]:
        text = self.address.params.get("q")
        named = f"your search for “{text}”" if text else "your filters"
        everything = h("a", "Deal all jobs", href="/carousel")
        return [
            bool(self.query) and h("p.quiet", f"From {named}. ", everything),
            h("div.order", self.ranking_status() or self._order()),
        ]

    def _order(self) -> Html:
        section = self.upcoming[0].get("section") if self.upcoming else None
        if section in suitability.HEADINGS:
            heading = h("b.tag.caution", suitability.HEADINGS[section])
            return h("p", heading, " ", h("a", "Change your wishes", href=suitability.WISHES_PAGE))
        return h("p", example.line() if example.is_shown(self.state) else "Best matches first.")

    def _widening(self) -> Html | None:
        """It is offered once the cards that suit have run out."""
        suits = self.upcoming and self.upcoming[0].get("section") not in suitability.HEADINGS
        return None if suits or not self.suitability else suitability.widening(self.suitability)

    def _card(self, job: CarouselCard) -> Html:
        job_id = job["id"]
        title = h("a", job["title"], href=self.link_to(job_id), id="link-" + job_id)
        face = h(
            "div.face",
            h("div.summary", h("h2", title), cards.where(job), cards.facts(job, self.state)),
            cards.score(job_id, self.state),
            cards.reason(job_id, self.state),
            h("ul.highlights", [h("li", h("span", text)) for text in job["highlights"]]),
            id="face-" + job_id,
        )
        buttons = controls.votes(job, self.state, ("no", "maybe", "yes"), key="card")
        return h("article.card", face, buttons, id="card", data_job_id=job_id, data_undecided=True)

    def _no_card(self) -> Html:
        if self.exhausted and not self.undone():
            if self.query and not self.voted:
                every = h("a.button.primary", "Deal all jobs", href="/carousel")
                return cards.empty("This search has no open job left to vote on", every)
            return cards.empty(
                "That is every job",
                h("p", "There are none left to vote on here."),
                h("a.button.primary", "See what you chose", href="/shortlist"),
            )
        if "cards" in self.replies and self.batch is None:
            return cards.empty(
                "No more cards for now",
                self.placeholder("cards"),
                h("p", "Your choices are kept, and will be saved."),
            )
        return h("p.loading", "Dealing…")
