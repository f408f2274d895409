"""Why a job has its score: blockers, skills, what else it asks, and the parts of the number."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens import cards, example
from shortlist.screens.html import Html, button, h

if TYPE_CHECKING:
    from shortlist.contract.scores import Blocker, Mark, Part, ReadyScore
    from shortlist.screens.state import VisitorState

PARTS = {"work": "Kind of work", "requirements": "Skills", "level": "Level", "blockers": "Blockers"}
THIN = "This posting says too little to judge. The score rests mostly on its kind of work."


def explanation(score: ReadyScore, state: VisitorState) -> list[object]:
    breakdown, blockers = score["breakdown"], score["blockers"]
    skills = score.get("skills", {"have": [], "lack": []})
    told = skills["have"] + skills["lack"] + [each["text"] for each in blockers]
    demands = [each for each in breakdown["requirements"] if each["text"] not in told]
    had = [h("li.tag.good.had", name) for name in skills["have"]]
    own = not example.is_shown(state)
    lacked = [
        h("li", h("span", name), own and _have_button(name, state)) for name in skills["lack"]
    ]
    return [
        cards.sample_notice(state),
        bool(blockers) and _blockers(blockers, own),
        _group(example.reworded("You have", state), "ul.chips", had),
        _group("Also asks for" if had else "Asks for", "ul.lacked", lacked),
        _group("Conditions", "ul.findings", [_finding(each) for each in demands]),
        breakdown["thin"] and h("p.quiet.small", THIN),
        _sum(score["score"], breakdown["parts"], state),
    ]


def _have_button(skill: str, state: VisitorState) -> Html:
    if skill in state.settings.added_skills():
        return h("span.quiet", "Added")
    return button("I have this", "have", ".link", value=skill, aria_label=f"I have this: {skill}")


def _group(heading: str, tag: str, items: list[Html]) -> Html | None:
    return h("div.asked", h("h3", heading), h(tag, items)) if items else None


def _blockers(blockers: list[Blocker], own: bool) -> Html:
    items = [
        h("li", h("b", each["text"]), each.get("sentence") and [" ", h("q", each["sentence"])])
        for each in blockers
    ]
    wrong = own and h("p.small", h("a", "Not right? Correct your profile", href="/profile#facts"))
    return h(
        "div.blockers.own" if own else "div.blockers", h("h3", "In the way"), h("ul", items), wrong
    )


def _finding(asked: Mark) -> Html:
    """A condition that is not met and is no blocker is merely not known to be met."""
    if asked["met"]:
        return h("li.met", h("span.unseen", "Met: "), asked["text"])
    return h("li.unknown", h("span.unseen", "Not known: "), asked["text"])


def _sum(score: int, parts: list[Part], state: VisitorState) -> Html:
    """A part that gives no points and takes none is left out."""

    def row(part: Part) -> Html:
        text, points = example.reworded(part["text"], state), part["points"]
        remark = part["name"] != "blockers" and h("span.quiet", text)
        signed = f"+{points}" if points > 0 else f"−{-points}"
        return h("tr", h("th", PARTS[part["name"]], " ", remark, scope="row"), h("td", signed))

    rows = [row(part) for part in parts if part["points"]]
    total = h("tr", h("th", "Score out of 100", scope="row"), h("td", score))
    return h("table.parts", h("tbody", rows), h("tfoot", total), aria_label="How the score adds up")
