"""A job's page: nine reads, each in its own panel, so that one can fail alone."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from shortlist.screens import breakdown, cards, controls, job_list, job_panels, tracking
from shortlist.screens.address import link
from shortlist.screens.html import Html, h
from shortlist.screens.origin import origin_of
from shortlist.screens.prose import Marks
from shortlist.screens.screen import JOB_PARTS, Screen, is_outage, reads_of

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from fewer import Response
    from shortlist.contract.applications import TrackedJob
    from shortlist.contract.jobs import Job, JobSummary, Qualifications
    from shortlist.contract.scores import Score
    from shortlist.screens.address import Address
    from shortlist.screens.screen import Regions
    from shortlist.screens.state import VisitorState

    Body = TypeVar("Body")

PASTED = "own-"  # How the id of a job that the visitor has pasted begins.


class JobScreen(Screen):
    name = "job"

    def __init__(self, address: Address, state: VisitorState) -> None:
        super().__init__(address, state)
        self.job = address.path[len("/jobs/") :]
        self.origin = origin_of(self.job, address, state)
        self.defers_list = False

    @property
    def posting(self) -> Job | None:
        return cast("Job | None", self.body("posting"))

    def summary(self) -> JobSummary | None:
        """The job's card stands in until its posting comes, and knows its distance."""
        card = self.origin.card() if self.origin else None
        if card and self.posting:
            return cast("JobSummary", dict(card, **self.posting))
        return self.posting or card

    def keeps_scores(self) -> bool:
        return self.origin is not None

    def reads(self) -> dict[str, str]:
        reads = reads_of(self.job)
        if self.origin:
            reads.update(self.origin.reads())
        return reads

    def take(self, replies: dict[str, Response]) -> None:
        super().take(replies)
        if self.origin:
            self.origin.take(replies)
        score = cast("Score | None", self.body("score"))
        if "score" in replies and score:
            self.state.scores[self.job] = score
        chosen = cast("TrackedJob | None", self.body("vote"))
        if chosen:
            self.state.add_tracking(self.job, chosen)

    def jobs(self) -> list[Job]:
        return [self.posting] if self.posting else []

    def status(self) -> int:
        return 404 if "posting" in self.replies and self.replies["posting"].status == 404 else 200

    def heading(self) -> str:
        if self.status() == 404:
            return "No such job"
        job = self.summary()
        return job["title"] if job else "Job"

    def following(self) -> list[str]:
        """The jobs after this one in the list that it came from."""
        return self.origin.following() if self.origin else []

    def regions(self) -> Regions:
        """They are the same while a job loads, so that the list beside it stays as it is."""
        origin = None if self.defers_list else self.origin
        beside = origin and job_list.beside(self.job, origin, self.state)
        steps: Regions = [("job-steps", self._steps())]
        return steps + self._own_regions() + [("job-list", beside)]

    def deferred(self) -> list[str]:
        return ["job-list"] if self.defers_list else []

    def draw_ahead(self, replies: dict[str, Response]) -> None:
        """Put the job's own regions in the memo, so that a step to it has little to draw."""
        score = replies.get("score")
        if score and (score.body or {}).get("state") != "ready":  # The list's may be newer.
            del replies["score"]
        self.take(replies)
        self._own_regions()

    def _own_regions(self) -> Regions:
        posting, state = self.posting, self.state

        def draw() -> Regions:
            return [
                ("job-head", self._head()),
                ("job-text", self._text()),
                ("job-match", posting and self._match()),
                ("job-tracking", posting and tracking.panel(posting, state)),
                ("job-side", self._side()),
            ]

        shown = (dict(self.replies), self.origin and self.origin.card())
        application = state.application(self.job)
        theirs = (application, application.revision, state.settings.added_skills())
        inputs = (shown, cards.standing(self.job, state), theirs)
        return state.memo.value("regions of " + self.job, inputs, draw)

    def _failed(self) -> list[str]:
        names = ("posting",) + JOB_PARTS
        return [name for name in names if name in self.replies and self.body(name) is None]

    def _panel(self, heading: str, name: str, view: Callable[[Body], object]) -> Html | None:
        """`view` names the contract of its read, and gives None if it has nothing to say."""
        body = cast("Body | None", self.body(name))
        if body is None:
            # If several have failed, the head says so once for them all.
            content: object = self._failed() == [name] and self.placeholder(name)
        else:
            content = view(body)
        return h("section.panel", h("h2", heading), content, data_panel=name) if content else None

    def _steps(self) -> list[Html | None]:
        if self.origin is None:
            return [h("a.back", "All jobs", href="/")]
        return [self.origin.way_back(), self.origin.way_on()]

    def _head(self) -> list[object]:
        if self.status() == 404:
            advice = h("p", "The link may be mistyped, or from another site.")
            return [h("div.empty", h("h1", self.heading()), advice)]
        job, state = self.summary(), self.state
        if job is None:
            return [h("h1.unseen", "Job"), self._problem()]
        how = self.posting and h("a.button.primary", "How to apply", href="#apply")
        why = self.posting and h("a.why", "Why this score", href="#job-match")
        edit = self.job.startswith(PASTED) and h(
            "a.button", "Edit", href=link("/paste", [("edit", self.job)])
        )
        asking = tracking.question(self.job, state.application(self.job))
        lead = h(
            "div.lead",
            h("div.summary", h("h1", job["title"]), cards.where(job), cards.facts(job, state)),
            cards.score(self.job, state),
            h("div.fit", cards.reason(self.job, state), why),
            h(
                "div.actions",
                controls.apply_link(job) or how,
                controls.votes(job, state),
                edit,
                asking,
            ),
            data_job_id=self.job,
        )
        return [lead, self._problem()]

    def _problem(self) -> Html | None:
        """An outage is told of in the status line, and a kept copy has all but the side panels."""
        failed = self._failed()
        if len(failed) > 1 and is_outage(self.replies[failed[0]]):
            return None
        return self.placeholder(failed[0]) if len(failed) > 1 or "vote" in failed else None

    def _text(self) -> object:
        job = self.posting
        if self.status() == 404:
            return None
        if job is None:
            if len(self._failed()) <= 1:
                return self.placeholder("posting")
            return is_outage(self.replies["posting"]) and job_panels.not_kept()
        score = self.state.score(self.job)
        have = score["skills"]["have"] if score["state"] == "ready" and "skills" in score else []
        listed = cast("Qualifications | None", self.body("qualifications"))
        element_id = "posting-" + self.job

        def draw() -> Html:
            marks = Marks(job.get("skills", []), have)
            about = job_panels.description(job, marks)

            def qualifications(body: Qualifications) -> object:
                return job_panels.asked(body, marks)

            asked = self._panel("Qualifications", "qualifications", qualifications)
            how = job_panels.how_to_apply(job)
            return h(
                "article.posting",
                h("section.panel", h("h2", "About the job"), about, data_panel="posting"),
                asked,
                how and h("section.panel", h("h2", "How to apply"), how, id="apply"),
                id=element_id,
            )

        return self.state.memo.element(element_id, (job, listed, have, self._failed()), draw)

    def _side(self) -> Html | None:
        if self.status() == 404 or not self.replies:
            return None

        def draw() -> Html:
            panels = [
                self._panel("Pay", "pay", job_panels.pay),
                self._panel("Similar jobs", "similar", job_panels.job_list),
                self._panel("More from this employer", "employer-jobs", job_panels.job_list),
                self._panel("Employer", "employer", job_panels.employer),
                self._panel("Your activity", "activity", job_panels.activity),
            ]
            return h("div.panels", panels, id="side-" + self.job)

        return self.state.memo.element("side-" + self.job, dict(self.replies), draw)

    def _match(self) -> Html:
        score = self.state.score(self.job)
        content: object = h("p.quiet", "Working out the score…")
        if score["state"] == "ready" and "breakdown" in score:
            content = breakdown.explanation(score, self.state)
        elif score["state"] in ("failed", "stalled"):
            content = h("p.quiet", "There is no score to explain yet.")
        elif self._failed() == ["score"]:
            content = self.placeholder("score")
        return h("section.panel", h("h2", "Why this score"), content)
