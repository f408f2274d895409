"""Why a job has its score: blockers, the parts of the number, and what the job asks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens.html import Html, h

if TYPE_CHECKING:
    from shortlist.contract.scores import Blocker, Breakdown, Mark, Part

KINDS = [("required", "Required"), ("preferred", "Preferred"), ("duty", "Duties")]
PARTS = {
    "work": "Kind of work",
    "requirements": "What is asked",
    "level": "Level",
    "blockers": "Blockers",
}


def explanation(score: int, blockers: list[Blocker], breakdown: Breakdown) -> list[object]:
    asked = breakdown["requirements"]
    return [
        bool(blockers) and _blockers(blockers),
        breakdown["thin"]
        and h(
            "p.notice",
            "This posting says too little to judge. The score rests mostly on its kind of work.",
        ),
        _sum(score, breakdown["parts"]),
        [_group(label, [each for each in asked if each["kind"] == kind]) for kind, label in KINDS],
        bool(asked)
        and h("p.quiet.small", "An empty circle means only that the résumé does not show it."),
    ]


def _blockers(blockers: list[Blocker]) -> Html:
    items = [h("li", blocker["text"]) for blocker in blockers]
    return h("div.blockers", h("h3", "Blocker" if len(items) == 1 else "Blockers"), h("ul", items))


def _sum(score: int, parts: list[Part]) -> Html:
    rows = [
        h(
            "tr",
            h("th", PARTS[part["name"]], _remark(part), scope="row"),
            h("td", _signed(part["points"])),
        )
        for part in parts
    ]
    total = h("tr", h("th", "Score out of 100", scope="row"), h("td", score))
    return h("table.parts", h("tbody", rows), h("tfoot", total), aria_label="How the score adds up")


def _remark(part: Part) -> Html | None:
    """Blockers that cost points are already listed above."""
    return None if part["name"] == "blockers" and part["points"] else h("span.quiet", part["text"])


def _signed(points: int) -> str:
    return f"+{points}" if points > 0 else f"−{-points}" if points else "0"


def _group(label: str, asked: list[Mark]) -> Html | None:
    if not asked:
        return None
    met = [each for each in asked if each["met"]]
    unmet = [each for each in asked if not each["met"]]
    return h(
        "div.asked",
        h("h3", label, " ", h("span.quiet", f"{len(met)} of {len(asked)} met")),
        h("ul.findings", [_finding(each) for each in met + unmet]),
    )


def _finding(asked: Mark) -> Html:
    return h(
        "li.met" if asked["met"] else "li.unmet",
        h("span.unseen", "Met: " if asked["met"] else "Not met: "),
        asked["text"],
        asked["met"] and asked["line"] and h("q", asked["line"]),
    )
