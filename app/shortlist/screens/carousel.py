"""The Carousel: a hand of cards, shown one at a time."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens import cards
from shortlist.screens.address import Address, link
from shortlist.screens.html import Html, button, h
from shortlist.screens.screen import Screen, job_url
from shortlist.screens.search import query_of

if TYPE_CHECKING:
    from typing import Any

    from fewer import Response
    from shortlist.screens.screen import Regions
    from shortlist.screens.state import Card, VisitorState

DEAL_AT = 10  # More are dealt when this many cards are left.
UNDO_DEPTH = 50
MOST_EXCLUDED = 200
KEYS = [("←", "No"), ("M", "Maybe"), ("→", "Yes"), ("U", "Undo")]


class CarouselScreen(Screen):
    module = "carousel"

    def __init__(self, address: Address, state: VisitorState) -> None:
        super().__init__(address, state)
        self.query = query_of(address)
        self.hand: list[Card] = []
        self.played: list[Card] = []
        self.unsaved: list[str] = []  # Jobs with votes that the server has yet to hear of.
        self.exhausted = False

    def reads(self) -> dict[str, str]:
        voted = [job for job in self.unsaved[::-1] if self.state.vote(job)]
        held = [job["id"] for job in self.hand] + voted
        url = link("/api/carousel", self.query + [("exclude", ",".join(held[:MOST_EXCLUDED]))])
        return {"cards": url}

    def take(self, replies: dict[str, Response]) -> None:
        super().take(replies)
        if self.body("cards") is None:
            return
        dealt = self.body("cards")["jobs"]
        held = [job["id"] for job in self.hand]
        for job in dealt:
            if job["id"] not in held:
                self.state.add_card(job)
                self.hand.append(job)
        self.exhausted = not dealt
        self.drop_voted()

    def undone(self) -> list[str]:
        """Jobs that cannot be dealt until the server hears that their votes are undone."""
        held = [job["id"] for job in self.hand]
        return [job for job in self.unsaved if not self.state.vote(job) and job not in held]

    def drop_voted(self) -> None:
        """A vote can also come from another tab, or from reports that are still queued."""
        self.hand = [job for job in self.hand if not self.state.vote(job["id"])]

    def play(self) -> None:
        self.played.append(self.hand.pop(0))
        if len(self.played) > UNDO_DEPTH:
            self.state.forget(self.played.pop(0)["id"])

    def take_back(self) -> None:
        job = self.played.pop()
        self.hand = [job] + [other for other in self.hand if other["id"] != job["id"]]

    def jobs(self) -> list[Card]:
        return self.hand

    def heading(self) -> str:
        return "Carousel"

    def regions(self) -> Regions:
        text = self.address.params.get("q")
        source = h("p.quiet", "Likeliest matches first.")
        if self.query:
            source = h(
                "p.quiet",
                f"From your search for “{text}”. " if text else "From your filters. ",
                h("a", "Deal all jobs", href="/carousel"),
            )
        last = self.played[-1]["id"] if self.played else None
        undo = button("Undo", "undo", id="undo", value=last, aria_disabled=not last and "true")
        keys = [h("span", h("kbd", key), " ", meaning) for key, meaning in KEYS]
        return [
            ("deck-head", [h("div.bar", h("div", h("h1", "Carousel"), source), undo)]),
            ("deck", self._card(self.hand[0]) if self.hand else self._no_card()),
            (
                "deck-help",
                [
                    h("p.keys", keys),
                    h("p.swipes", "Swipe right for Yes, or left for No."),
                    cards.sample_notice(self.state),
                ],
            ),
        ]

    def _card(self, job: Card) -> Html:
        job_id = job["id"]
        face = h(
            "div.face",
            h("div.summary", h("h2", h("a", job["title"], href=job_url(job_id))), cards.facts(job)),
            cards.score(job_id, self.state),
            h("ul.highlights", [h("li", h("span", text)) for text in job["highlights"]]),
            id="face-" + job_id,
        )
        buttons = cards.votes(job, self.state, ("no", "maybe", "yes"), key="card")
        return h("article.card", face, buttons, id="card", data_job_id=job_id)

    def _no_card(self) -> Any:
        if self.exhausted and not self.undone():
            return cards.empty(
                "That is every job",
                h("p", "There are none left to vote on here."),
                h("a.button.primary", "See what you chose", href="/shortlist"),
            )
        if "cards" in self.replies and self.body("cards") is None:
            return cards.empty(
                "No more cards for now",
                self.placeholder("cards"),
                h("p", "Your choices are kept, and will be saved."),
            )
        return h("p.loading", "Dealing…")
