"""A job's page: nine reads, each in its own panel, so that one can fail alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from shortlist.screens import cards, controls, words
from shortlist.screens.address import Address, link
from shortlist.screens.html import Html, h, prose
from shortlist.screens.screen import Screen, job_url

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from fewer import Response
    from shortlist.contract.jobs import (
        EmployerSummary,
        Job,
        JobActivity,
        JobChoices,
        PayComparison,
        Qualifications,
        RelatedJobs,
    )
    from shortlist.contract.scores import Finding, Score
    from shortlist.screens.screen import Regions
    from shortlist.screens.state import VisitorState

    Body = TypeVar("Body")

PARTS = (
    "qualifications",
    "pay",
    "employer",
    "employer-jobs",
    "similar",
    "score",
    "vote",
    "activity",
)


def reads_of(job: str) -> dict[str, str]:
    url = "/api" + job_url(job)
    reads = {part: url + "/" + part for part in PARTS}
    reads["posting"] = url
    return reads


class JobScreen(Screen):
    name = "job"

    def __init__(self, address: Address, state: VisitorState) -> None:
        super().__init__(address, state)
        self.job = address.path[len("/jobs/") :]

    @property
    def posting(self) -> Job | None:
        return cast("Job | None", self.body("posting"))

    def reads(self) -> dict[str, str]:
        return reads_of(self.job)

    def take(self, replies: dict[str, Response]) -> None:
        super().take(replies)
        score = cast("Score | None", self.body("score"))
        if "score" in replies and score:
            self.state.scores[self.job] = score
        chosen = cast("JobChoices | None", self.body("vote"))
        if chosen:
            self.state.add_choices(self.job, chosen["choices"])

    def jobs(self) -> list[Job]:
        return [self.posting] if self.posting else []

    def status(self) -> int:
        return 404 if "posting" in self.replies and self.replies["posting"].status == 404 else 200

    def heading(self) -> str:
        if self.status() == 404:
            return "No such job"
        return self.posting["title"] if self.posting else "Job"

    def regions(self) -> Regions:
        if self.status() == 404:
            advice = h("p", "The link may be mistyped, or from another site.")
            return [("job-head", [self._list_links(), h("h1", self.heading()), advice])]
        if not self.replies:
            return [
                (
                    "job-head",
                    [self._list_links(), h("h1.unseen", "Job"), self.placeholder("posting")],
                )
            ]
        return [
            ("job-head", [self._list_links(), self._head()]),
            ("job-match", h("section.panel", h("h2", "Why this score"), self._breakdown())),
            (
                "job-text",
                [
                    self._panel("About the job", "posting", _description),
                    self._panel("Qualifications", "qualifications", _qualifications),
                    self.posting and self._panel("How to apply", "posting", _how_to_apply, "apply"),
                ],
            ),
            (
                "job-side",
                [
                    self._panel("Pay", "pay", _pay),
                    self._panel("Employer", "employer", _employer),
                    self._panel("More from this employer", "employer-jobs", _job_list),
                    self._panel("Similar jobs", "similar", _job_list),
                    self._panel("Your activity", "activity", _activity),
                ],
            ),
        ]

    def _panel(
        self, heading: str, name: str, view: Callable[[Body], object], anchor: str | None = None
    ) -> Html:
        """`view` names the contract of the read in its own signature."""
        body = cast("Body | None", self.body(name))
        content = self.placeholder(name) if body is None else view(body)
        return h("section.panel", h("h2", heading), content, data_panel=name, id=anchor)

    def _list_links(self) -> Html:
        state = self.state
        back = "Back to the list" if self.job in state.result_ids else "All jobs"
        return h(
            "div.bar",
            h("a.back", back, href=state.results_url if self.job in state.result_ids else "/"),
            [
                h("a.next", "Next job", href=job_url(j), id="next")
                for j in state.following(self.job, 1)
            ],
        )

    def _head(self) -> Html:
        job = self.posting
        if job is None:
            return h("h1", "This job")
        return h(
            "div.row.lead",
            h("div.summary", h("h1", job["title"]), cards.facts(job)),
            cards.score(self.job, self.state),
            h("div.actions", controls.votes(job, self.state), controls.applying(job, self.state)),
            self.body("vote") is None and self.placeholder("vote"),
            data_job_id=self.job,
        )

    def _breakdown(self) -> object:
        score = self.state.score(self.job)
        if score["state"] in ("failed", "stalled"):
            return h("p.quiet", "There is no score to explain yet. Try it again above.")
        if score["state"] != "ready" or "breakdown" not in score:
            if self.body("score") is None:
                return self.placeholder("score")
            return h("p.quiet", "Comparing the résumé with this job…")
        title, asked = score["breakdown"]["title"], score["breakdown"]["requirements"]
        met = [each for each in asked if each["met"]]
        unmet = [each for each in asked if not each["met"]]
        return [
            cards.sample_notice(self.state),
            bool(asked)
            and h(
                "p.quiet",
                f"The résumé meets {len(met)} of {words.count(len(asked), 'requirement')}.",
            ),
            h("ul.findings", _finding(title, "Title: "), [_finding(each) for each in met + unmet]),
        ]


def _finding(finding: Finding, prefix: str = "") -> Html:
    return h(
        "li.met" if finding["met"] else "li.unmet",
        h("span.unseen", "Met: " if finding["met"] else "Not met: "),
        prefix + finding["text"],
        finding["line"] and h("q", finding["line"]),
    )


def _description(job: Job) -> object:
    kinds = " · ".join([text for text in (job["category"], job["employment_type"]) if text])
    text = prose(job["description"]) or h("p.quiet", "The posting has no description.")
    return [kinds and h("p.quiet", kinds), text]


def _qualifications(listed: Qualifications) -> object:
    preferred = prose(listed["preferred"])
    blocks = prose(listed["required"]) + (preferred and [h("h3", "Preferred")] + preferred)
    return blocks or h("p.quiet", "None are listed apart from the description.")


def _how_to_apply(job: Job) -> object:
    advice = "Use Apply, above." if job["url"] else "The posting has no link. Ask the employer."
    return [
        prose(job["instructions"]) or h("p", advice),
        h("p.quiet", "Job id: ", h("code", job["reference"] or job["id"])),
    ]


def _pay(pay: PayComparison) -> object:
    def amount(value: float | None) -> str:
        return words.money(value or 0, pay["currency"])

    own = h("p.quiet", "This posting gives no pay to compare.")
    if pay["annual"]:
        own = h(
            "p", h("strong.figure", amount(pay["annual"])), " a year, at the middle of its range"
        )
    if not pay["count"]:
        return own
    return [
        own,
        h(
            "p.quiet",
            f"The median of {words.count(pay['count'], 'similar job')} is {amount(pay['median'])}",
            f", from {amount(pay['low'])} to {amount(pay['high'])}." if pay["count"] > 1 else ".",
        ),
    ]


def _employer(employer: EmployerSummary) -> object:
    if not employer["name"]:
        return h("p.quiet", "The posting does not name one.")
    return [
        h("p", h("a", employer["name"], href=link("/", [("employer", employer["name"])]))),
        h("p.quiet", f"{words.count(employer['jobs'], 'job')} here, {employer['open']:,} open"),
        bool(employer["locations"]) and h("p.quiet", " · ".join(employer["locations"])),
    ]


def _job_list(listed: RelatedJobs) -> Html:
    items = [
        h(
            "li",
            h("a", job["title"], href=job_url(job["id"])),
            h("span.quiet", words.pay(job["pay"]) if job["pay"] else job["location"]),
        )
        for job in listed["jobs"]
    ]
    return h("ul.links", items) if items else h("p.quiet", "None just now.")


def _activity(activity: JobActivity) -> Html:
    if not (activity["views"] and activity["last_viewed"]):
        return h("p.quiet", "This is your first look at this job.")
    times, last = words.count(activity["views"], "time"), words.day(activity["last_viewed"])
    return h("p.quiet", f"You have opened it {times} before, last on {last}.")
