"""All of a tab's talk with the server: scores polled, reads batched and reports queued.

Nothing here touches the document, so tests and benchmarks run it as it is, on any `Host`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer import Batcher, Lane, Outbox, Poller, Request, Response
from fewer.poller import with_ids
from shortlist.browser.notes import NOTES_LANE, NoteDrafts
from shortlist.browser.prefetch import Prefetcher
from shortlist.contract.limits import MAX_IDS
from shortlist.rules.choices import choice_in
from shortlist.screens.screen import reads_of
from shortlist.screens.state import PENDING

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import Any

    from fewer import Host
    from shortlist.browser.offline import OfflineStore
    from shortlist.contract.jobs import Job
    from shortlist.screens.state import KnownScore, VisitorState

PROFILE_KINDS = ("facts", "preferences")


class Client:
    """Keeps `state` up to date. `on_change` is told `scores`, `choices` or `preferences`.

    `on_failure` is told of each poll or delivery that fails, and `journal` of each choice.
    """

    def __init__(
        self,
        host: Host,
        state: VisitorState,
        on_change: Callable[[str], None] = lambda what: None,
        on_lost_choice: Callable[[str], None] = lambda reason: None,
        on_other_visitor: Callable[[], None] = lambda: None,
        *,
        on_failure: Callable[[Response], None] = lambda reply: None,
        journal: OfflineStore | None = None,
        background_sync: bool = False,
    ) -> None:
        self.state = state
        self.unsaved: set[str] = set()  # The ids of queued reports that are choices.
        self.already_viewed = ""  # A job whose next view was counted before Python started.
        self._on_failure = on_failure
        self._on_other_visitor = on_other_visitor
        self._journal = journal
        self._on_change = on_change
        self._on_lost_choice = on_lost_choice
        self._detail = False
        self._delivery = state.session["delivery"]
        self.outbox = Outbox(
            host,
            "/api/reports",
            name="shortlist-" + state.session["site"],
            owner=state.session["id"],
            lanes=[Lane(**lane) for lane in self._delivery["lanes"]] + [NOTES_LANE],
            on_change=self._report_changed,
            on_drop=self._report_dropped,
            on_error=self._delivery_failed,
            background_sync=background_sync,
        )
        self.notes = NoteDrafts(host, self.outbox, state)
        carried = self.outbox if self._delivery["ride_along"] else None
        self.batcher = Batcher(host, "/api/batch", carry=carried)
        self.prefetcher = Prefetcher(host, self.batcher)
        self.poller = Poller(
            host,
            self._poll,
            self._scored,
            read=_scores_in,
            hold=self._delivery["hold"],
            limit=MAX_IDS,
            on_error=lambda reply, ids: on_failure(reply),
        )

    def read(self, urls: dict[str, str], on_replies: Callable[[dict[str, Response]], None]) -> None:
        """Make these reads together, and hand over all of their replies at once."""
        replies: dict[str, Response] = {}

        def collect(name: str) -> Callable[[Response], None]:
            def on_reply(reply: Response) -> None:
                # A 200 with no JSON is some proxy's page, not an answer.
                replies[name] = Response(0) if reply.ok and reply.body is None else reply
                if len(replies) == len(urls):
                    on_replies(replies)

            return on_reply

        for name, url in urls.items():
            self.prefetcher.get(url).then(collect(name))

    def watch(self, jobs: list[str], detail: bool = False) -> None:
        """Poll for these scores; with `detail`, for their breakdowns too."""
        self._detail = detail
        self.poller.watch(jobs)

    def retry(self, jobs: list[str]) -> None:
        """Start any of these scores that have failed again, and poll for them all afresh."""

        def start(some: list[str]) -> None:
            def answered(reply: Response) -> None:
                self.poller.watch([job for job in some if job in self.state.scores])

            self.batcher.send(Request("POST", with_ids("/api/scores/retry", some))).then(answered)

        self.poller.unwatch(jobs)
        self.state.scores.update(dict.fromkeys(jobs, PENDING))
        for first in range(0, len(jobs), MAX_IDS):
            start(jobs[first : first + MAX_IDS])

    def prefetch(self, following: list[str]) -> None:
        """Read the next few jobs of the list in one batch, once the last few are used up."""
        following = following[: self._delivery["prefetch"]]
        if following and not self.prefetcher.has(reads_of(following[0])["posting"]):
            self.prefetcher.fetch([url for each in following for url in reads_of(each).values()])

    def choose(self, kind: str, job: str, **data: object) -> None:
        """Queue a report of a kind in `rules/choices.py`. It shows at once."""
        after = max(self.state.application(job).latest(), self.state.session["latest"])
        self.outbox.add(kind, dict(data, job=job), lane="votes", after=after)

    def vote(self, job: str, choice: str | None) -> None:
        self.choose("vote", job, choice=choice)

    def set(self, kind: str, data: Mapping[str, object]) -> None:
        """Queue a report that is about no job. One that changes what is listed leaves at once."""
        after = max(self.state.settings.latest(), self.state.session["latest"])
        self.outbox.add(kind, data, lane="votes", after=after)
        if kind in PROFILE_KINDS:
            self.outbox.flush()

    def move(self, job: str, stage: str | None, today: str) -> None:
        was = self.state.application(job).value("stage")
        if stage != was:
            self.choose("move", job, stage=stage, was=was, on=today)

    def set_date(self, job: str, name: str, day: str | None) -> None:
        was = self.state.application(job).value(name)
        if day or was:
            self.choose("date", job, name=name, on=day, was=was)

    def view(self, job: Job) -> None:
        counted, self.already_viewed = self.already_viewed, ""
        if counted == job["id"]:
            return
        lane = "online views" if job["online"] else "views"
        self.outbox.add("view", {"job": job["id"]}, lane=lane)

    def recall_queued_votes(self) -> list[str]:
        """Put queued choices over the server's, and return the jobs that have a queued vote."""
        jobs = []
        for report in self.outbox.waiting():
            self._setting_changed(report, True)
            choice = choice_in(report)
            if choice:
                self.state.apply_report(choice)
                self.unsaved.add(report["id"])
                if choice["kind"] == "vote":
                    jobs.append(choice["job"])
        return jobs

    def screen_changed(self) -> None:
        """Reports ride with the next page's reads if they can, and otherwise go alone."""
        self.batcher.flush()
        self.outbox.flush("navigation")

    def _delivery_failed(self, reply: Response, reports: object) -> None:
        self._on_failure(reply)
        if reply.needs_sign_in:
            self._on_other_visitor()

    def _poll(self, ids: list[str]) -> Request:
        return Request("GET", with_ids("/api/scores", ids) + ("&detail=1" if self._detail else ""))

    def _scored(self, scores: dict[str, KnownScore]) -> None:
        self.state.scores.update(scores)
        self._on_change("scores")

    def _setting_changed(self, report: dict[str, Any], waiting: bool) -> None:
        if waiting:
            self.state.settings.add_report(report)
        if report["kind"] not in PROFILE_KINDS:
            return
        if waiting:
            self.unsaved.add(report["id"])
        else:
            self.unsaved.discard(report["id"])
            self.state.session["latest"] = max(self.state.session["latest"], report["at"])

    def _report_changed(self, report: dict[str, Any], waiting: bool) -> None:
        self._setting_changed(report, waiting)
        if report["kind"] in PROFILE_KINDS:
            delivered = report["kind"] == "preferences" and not waiting
            self._on_change("preferences" if delivered else "choices")
        choice = choice_in(report)
        if choice is None:
            return
        if waiting:
            self.state.apply_report(choice)
            self.unsaved.add(report["id"])
            if self._journal:
                self._journal.record(choice)
        else:
            self.unsaved.discard(report["id"])
        self._on_change("choices")

    def _report_dropped(self, report: dict[str, Any], reason: str) -> None:
        self.outbox.dismiss([report])  # The visitor is told now, so it need not be kept.
        choice = choice_in(report)
        if choice and reason != "forgotten":
            self.state.retract(choice)
            if self._journal:
                self._journal.retract(choice)
            self._on_lost_choice(reason)
        elif report["kind"] in PROFILE_KINDS and reason != "forgotten":
            self.state.settings.retract(report)
            self._on_lost_choice(reason)


def _scores_in(body: Any) -> Any:
    return body.get("scores") if isinstance(body, dict) else None
