"""The figures, for Prometheus."""

from collections.abc import Iterator

from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, SummaryMetricFamily
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from sqlalchemy import Connection

from shortlist.server.telemetry.audience import AUDIENCES
from shortlist.server.telemetry.figures import Figures


def exposition(connection: Connection) -> bytes:
    return generate_latest(_Collector(connection))


class _Collector(Collector):
    def __init__(self, connection: Connection) -> None:
        self._figures = {audience: Figures(connection, audience) for audience in AUDIENCES}

    def collect(self) -> Iterator[Metric]:
        calls = SummaryMetricFamily(
            "shortlist_call_seconds",
            "Server time for calls, without time held.",
            labels=["visitors", "endpoint", "how"],
        )
        batches = SummaryMetricFamily(
            "shortlist_batch_seconds",
            "Response time by the number of calls in a request.",
            labels=["visitors", "size"],
        )
        searches = CounterMetricFamily(
            "shortlist_searches", "Lists of jobs served.", labels=["visitors"]
        )
        polls = CounterMetricFamily(
            "shortlist_polls", "Polls for scores, by kind of page.", labels=["visitors", "page"]
        )
        reports = CounterMetricFamily(
            "shortlist_reports", "Reports received, by outcome.", labels=["visitors", "status"]
        )
        delays = HistogramMetricFamily(
            "shortlist_report_delay_seconds",
            "From a report being made to its being stored.",
            labels=["visitors", "kind"],
        )
        waits = HistogramMetricFamily(
            "shortlist_score_wait_seconds",
            "From a score being asked for to its being settled.",
            labels=["visitors"],
        )
        for audience, figures in self._figures.items():
            for endpoint in figures.subjects("calls"):
                for how, total in figures.parts("calls", endpoint).items():
                    calls.add_metric([audience, endpoint, how], total.events, total.seconds)
            for size, total in figures.parts("batches").items():
                batches.add_metric([audience, size], total.events, total.seconds)
            searches.add_metric([audience], figures.searches)
            for page in ("list", "job"):
                polls.add_metric([audience, page], figures.total("polls", page).events)
            for status in ("stored", "duplicate", "rejected", "retry"):
                reports.add_metric([audience, status], figures.total("reports", "", status).events)
            for kind in figures.subjects("delays"):
                delays.add_metric([audience, kind], *_histogram(figures, "delays", kind))
            waits.add_metric([audience], *_histogram(figures, "waits", ""))
        yield from (calls, batches, searches, polls, reports, delays, waits)


def _histogram(figures: Figures, name: str, subject: str) -> tuple[list[tuple[str, int]], float]:
    counts = figures.histogram(name, subject).items()
    buckets = [(floatToGoString(bound), n) for bound, n in counts]  # type: ignore[no-untyped-call]
    return buckets, figures.total(name, subject).seconds
