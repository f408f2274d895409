"""The figures: what the server is asked, what that costs, and how long visitors wait."""

from shortlist.screens import words
from shortlist.screens.html import Html, h
from shortlist.server.assets import Assets
from shortlist.server.ops.views import amounts, charts, frame
from shortlist.server.telemetry.audience import Audience
from shortlist.server.telemetry.figures import Figures
from shortlist.server.telemetry.usage import BATCH


def page(assets: Assets, audience: Audience, figures: Figures) -> str:
    content: list[Html | None]
    if figures.since is None:
        advice = h("p", "Send some with ", h("code", "shortlist simulate URL"), ".")
        heading = h("h2", f"No {audience} visitors yet")
        content = [h("div.empty", heading, audience == "simulated" and advice)]
    else:
        since = h("p.quiet", f"From every server process, since {amounts.moment(figures.since)}.")
        content = [since, _headlines(figures), _batches(figures), _endpoints(figures)]
    return frame.page(assets, "/ops", audience, "Traffic", content)


def tile(name: str, figure: object, note: object = "") -> Html:
    return h("div", h("dt", name), h("dd.figure", figure), note and h("dd.quiet", note))


def _headlines(figures: Figures) -> Html:
    polls, searches = figures.total("polls", "list").events, figures.searches
    reports = figures.total("reports").events
    duplicates = figures.total("reports", part="duplicate").events
    requests = figures.total("calls", part="single").events
    batches = figures.total("calls", BATCH).events
    calls = requests - batches + figures.total("calls", part="batched").events
    return h(
        "dl.tiles",
        tile("Requests", f"{requests:,}", f"carrying {words.count(calls, 'call')}"),
        _spread("Median score wait", figures, "waits", "", "score"),
        tile(
            "Polls a search",
            amounts.number(polls / searches) if searches else "–",
            f"{words.count(polls, 'poll')} for {words.count(searches, 'list')} of jobs",
        ),
        _spread("Median vote delay", figures, "delays", "vote", "vote"),
        _spread("Median view delay", figures, "delays", "view", "view"),
        tile(
            "Duplicates",
            amounts.percent(duplicates / reports) if reports else "–",
            f"{duplicates:,} of {words.count(reports, 'report')}",
        ),
    )


def _spread(title: str, figures: Figures, name: str, subject: str, noun: str) -> Html:
    count = figures.total(name, subject).events
    if not count:
        return tile(title, "–", f"no {noun}s yet")
    median, most = (amounts.bound(figures.within(share, name, subject)) for share in (0.5, 0.95))
    return tile(title, median, f"95th percentile {most}, of {words.count(count, noun)}")


def _batches(figures: Figures) -> Html | None:
    sizes = sorted((int(size), total) for size, total in figures.parts("batches").items())
    if not sizes:
        return None
    means = {size: total.mean * 1000 for size, total in sizes}
    rows = [
        h(
            "tr",
            h("th", size, scope="row"),
            h("td", f"{total.events:,}"),
            h("td", amounts.milliseconds(total.mean)),
            h("td", amounts.milliseconds(total.mean / size)),
        )
        for size, total in sizes
    ]
    return h(
        "section.panel",
        h("h2", "Average response time by batch size"),
        charts.columns(means, "ms", "Calls in the request", "A chart of the table that follows."),
        h(
            "details",
            h("summary", "As a table"),
            h("table", _head("Calls", "Requests", "Average", "A call"), h("tbody", rows)),
        ),
    )


def _endpoints(figures: Figures) -> Html:
    loads = {name: figures.total("calls", name).seconds for name in figures.subjects("calls")}
    whole = sum(loads.values()) or 1

    def row(endpoint: str) -> Html:
        parts, share = figures.parts("calls", endpoint), loads[endpoint] / whole
        counts = [
            h("td", f"{parts[how].events:,}" if how in parts else "0")
            for how in ("single", "batched", "first screen")
        ]
        return h(
            "tr",
            h("th", h("code", endpoint), scope="row"),
            counts,
            h("td", amounts.milliseconds(figures.total("calls", endpoint).mean)),
            h("td", h("span.load", charts.share(share), amounts.percent(share))),
        )

    head = _head("Endpoint", "Single", "Batched", "First screen", "Average", "Share of load")
    rows = [row(endpoint) for endpoint in sorted(loads, key=lambda name: -loads[name])]
    return h(
        "section.panel",
        h("h2", "By endpoint"),
        h(
            "p.quiet",
            "Load is server time, without the time for which a poll is held. A batch or a page "
            "has only its own time here: its calls count under their endpoints.",
        ),
        h("table.endpoints", head, h("tbody", rows)),
    )


def _head(*names: str) -> Html:
    return h("thead", h("tr", [h("th", name, scope="col") for name in names]))
