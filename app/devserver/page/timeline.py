"""The page's requests, as a chart and as a list."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens.html import Html, h
from shortlist.screens.words import count

if TYPE_CHECKING:
    from devserver.page.recorder import Exchange

ROWS = {"poll": ("Polls", 16), "flush": ("Flushes", 38), "read": ("Reads", 60)}
LEFT, RIGHT, AXIS = 52, 368, 92
SPANS = (15, 30, 60, 120)  # The chart widens through these seconds, and then scrolls.
MAX_LISTED = 50


def chart(exchanges: list[Exchange], now: float) -> Html:
    """It starts with the latest schedule of polls, so that the whole of that is in view."""
    firsts = [each.at for each in exchanges if each.poll and each.poll["number"] == 1]
    origin = firsts[-1] - 1 if firsts else 0
    span = min([each for each in SPANS if each >= now - origin] + [SPANS[-1]])
    start = max(origin, now - span)

    def x(time: float) -> float:
        return round(LEFT + (max(time, start) - start) / span * (RIGHT - LEFT), 1)

    marks = [h("text", label, x=0, y=y + 11) for label, y in ROWS.values()]
    for each in exchanges:
        if each.at >= start:
            left, y = x(each.at), ROWS[each.kind][1]
            style = "." + each.kind + (".failed" if _failed(each) else "")
            length = round(x(each.ended or now) - left, 1)
            marks.append(h("rect.open" + style, x=left, y=y + 4, width=length, height=6))
            marks.append(h("rect.tick" + style, x=left, y=y, width=2, height=14))
            if each.gap * (RIGHT - LEFT) / span > 5:
                marks.append(h("text.gap", round(each.gap), x=x(each.at - each.gap / 2) + 1, y=11))
    marks.append(h("line.present", x1=x(now), x2=x(now), y1=14, y2=AXIS - 12))
    marks.append(h("line", x1=LEFT, x2=RIGHT, y1=AXIS - 12, y2=AXIS - 12))
    marks.append(h("text", f"{start:.0f} s", x=LEFT, y=AXIS))
    marks.append(h("text.end", f"{start + span:.0f} s", x=RIGHT, y=AXIS))
    label = "Requests over time, as listed below"
    return h("svg", marks, viewBox=f"0 0 {RIGHT + 2} {AXIS + 2}", role="img", aria_label=label)


def log(exchanges: list[Exchange]) -> Html:
    if not exchanges:
        return h("p.quiet", "This page has made no request yet.")
    return h("ol", [_line(each) for each in reversed(exchanges[-MAX_LISTED:])])


def _line(exchange: Exchange) -> Html:
    title, detail = _describe(exchange)
    return h(
        "li." + exchange.kind + (".failed" if _failed(exchange) else ""),
        h("span.quiet", f"{exchange.at:.1f} s"),
        h("span", h("strong", title), " ", detail),
        h("span.outcome", _outcome(exchange)),
        id=f"dev-request-{exchange.number}",
        data_kind=exchange.kind,
        data_at=f"{exchange.at:.3f}",
    )


def _describe(exchange: Exchange) -> tuple[str, str]:
    poll, reads = exchange.poll, exchange.reads
    if poll:
        facts = [f"after {exchange.gap:.0f} s" if poll["number"] > 1 else "new ids"]
        facts.append(count(len(poll["ids"]), "score"))
        if exchange.held and exchange.ended:
            facts.append(f"held {exchange.ended - exchange.at:.1f} s")
        if exchange.settled:
            facts.append(f"{exchange.settled} settled")
        return f"Poll {poll['number']}", " · ".join(facts)
    read = reads[0].partition("?")[0] if len(reads) == 1 else count(len(reads), "read")
    if not exchange.flush:
        return "Batch" if len(reads) > 1 else "Call", read
    kinds = exchange.reports
    reports = ", ".join([count(kinds.count(kind), kind) for kind in sorted(set(kinds))])
    return "Flush", f"{exchange.flush['cause']} · {reports}" + (f" · with {read}" if reads else "")


def _outcome(exchange: Exchange) -> str:
    if exchange.ended is None:
        return "…"
    if exchange.status is None:
        return "given up"
    return str(exchange.status or "lost")


def _failed(exchange: Exchange) -> bool:
    return exchange.status is not None and not 200 <= exchange.status < 300
