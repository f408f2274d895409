"""The panel's frame, its lanes and its switches, as HTML."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens.html import Html, h
from shortlist.screens.words import count

if TYPE_CHECKING:
    from typing import Any

    from fewer import Outbox
    from fewer.outbox.lanes import Buffer

# Each fault's name, its label, and the value that its switch gives it.
SWITCHES: list[tuple[str, str, Any]] = [
    ("latency", "Latency", 1),
    ("slow_scores", "Slow scores", 6),
    ("backlog", "Backlog", True),
    ("failing_scores", "Failing scores", True),
    ("unavailable", "503", True),
    ("rate_limited", "429", True),
    ("lost_replies", "Lost replies", True),
    ("held_polls_off", "Held polls off", True),
]


def panel() -> Html:
    console = h("a.away", "Python console", href="/dev/console", target="_blank")
    return h(
        "div",
        h("div.bar", h("h2", "Timeline"), console),
        h("div", id="dev-chart"),
        h("p", id="dev-savings"),
        h("div", id="dev-log", tabindex=0, role="group", aria_label="Requests, newest first"),
        h("h2", "Lanes"),
        h("div", id="dev-lanes"),
        h("h2", "Faults"),
        h("div", id="dev-faults"),
        id="dev-panel",
    )


def savings(calls: int, requests: int) -> Html:
    saved = h("strong", count(calls - requests, "request"), " saved")
    return h("span", saved, f": {count(calls, 'call')} went in {count(requests, 'request')}.")


def lanes(outbox: Outbox, backoff_ends: float, now: float) -> Html:
    headings = [h("th", text, scope="col") for text in ("Lane", "Waiting", "Leaves in")]
    rows = [_lane(buffer, now) for buffer in outbox.buffers]
    sent = len(outbox.waiting()) - sum([len(buffer.entries) for buffer in outbox.buffers])
    retry = f" The next try is in {backoff_ends - now:.1f} s." if backoff_ends > now else ""
    return h(
        "div",
        h("table", h("thead", h("tr", headings)), h("tbody", rows)),
        sent > 0 and h("p.quiet", count(sent, "more report"), " not yet acknowledged.", retry),
    )


def faults(current: dict[str, Any], problem: str) -> Html:
    switches = [_switch(name, label, current.get(name), on) for name, label, on in SWITCHES]
    return h(
        "div",
        h("div.actions", switches),
        h(
            "div.actions",
            h("button.primary", "Watch the polls stretch out", type="button", id="dev-fibonacci"),
            h("button", "Clear faults", type="button", id="dev-clear"),
        ),
        problem and h("p.problem", problem),
    )


def _lane(buffer: Buffer, now: float) -> Html:
    waiting = len(buffer.entries)
    return h(
        "tr",
        h("th", buffer.lane.name, scope="row"),
        h("td", f"{waiting} of {buffer.lane.size}"),
        h("td", f"{max(0, buffer.deadline - now):.1f} s" if waiting else "–"),
        data_lane=buffer.lane.name,
    )


def _switch(name: str, label: str, value: Any, on: Any) -> Html:
    seconds = "" if on is True else f" {value or on:g} s"
    pressed = "true" if value else "false"
    return h("button", label + seconds, type="button", id="dev-" + name, aria_pressed=pressed)
