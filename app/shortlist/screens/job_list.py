"""The search's results beside the open job, which only a wide screen shows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens import cards, suitability, words
from shortlist.screens.html import Html, h

if TYPE_CHECKING:
    from shortlist.contract.jobs import Card
    from shortlist.rules.applications import Application
    from shortlist.screens.origin import Origin
    from shortlist.screens.state import VisitorState

PREFIX, LINK = "beside-", "open-"
KEYS = [("J", "Next"), ("K", "Back"), ("Y", "Yes"), ("M", "Maybe"), ("N", "No")]
_KEYS = h("p.keys", [h("span", h("kbd", key), " ", meaning) for key, meaning in KEYS])


def beside(opened: str, origin: Origin, state: VisitorState) -> Html | None:
    items: list[Html] = []
    section = "suits"
    for index, job in enumerate(origin.beside()):
        if job["section"] in suitability.HEADINGS and job["section"] != section:
            section = job["section"]
            items.append(h("li.section", suitability.HEADINGS[section]))
        items.append(_item(job, index, job["id"] == opened, origin, state))
    return h("section.beside", h("ol", items), _KEYS, aria_label="Results") if items else None


def _item(job: Card, index: int, is_open: bool, origin: Origin, state: VisitorState) -> Html:
    job_id = job["id"]
    score, application = state.score(job_id), state.application(job_id)

    def draw() -> Html:
        url = origin.link_to(index)
        pay = job["pay"] and words.pay(job["pay"])
        facts = [text for text in (pay, words.distance(job["distance"])) if text]
        return h(
            "li",
            h("a", job["title"], href=url, aria_current=is_open and "page", id=LINK + job_id),
            score["state"] == "ready"
            and h("b", score["score"], data_band=cards.band(score["score"])),
            cards.where(job),
            h("p.pay", " · ".join(facts)),
            _tag(job, application),
            cards.reason(job_id, state),
            id=PREFIX + job_id,
            data_vote=application.value("vote"),
        )

    inputs = (job, origin.url, index, is_open, score, application, application.revision)
    return state.memo.element(PREFIX + job_id, inputs, draw)


def _tag(job: Card, application: Application) -> Html | None:
    stage, vote = application.value("stage"), application.value("vote")
    if stage:
        return h("span.tag.good", words.capitalised(stage))
    if job["closed"]:
        return h("span.tag.stop", "Closed")
    return h("span.tag." + vote, words.capitalised(vote)) if vote else None
