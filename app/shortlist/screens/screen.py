"""What every screen has in common."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer.text import quote
from shortlist.screens.html import Html, button, h

if TYPE_CHECKING:
    from collections.abc import Sequence

    from fewer import Response
    from shortlist.contract.jobs import JobSummary
    from shortlist.screens.address import Address
    from shortlist.screens.state import VisitorState

    Regions = list[tuple[str, object]]

# No reply, or a gateway's word that the server is out of reach. Those from 520 are Cloudflare's.
OUTAGES = (0, 502, 503, 504, 520, 521, 522, 523, 524, 525, 526, 530)
JOB_PARTS = (
    "qualifications",
    "pay",
    "employer",
    "employer-jobs",
    "similar",
    "score",
    "vote",
    "activity",
)


class Screen:
    """A page as data: the reads that it needs, their replies, and the HTML that follows.

    It is drawn as a few regions, each redrawn only if its HTML changes. So a form in a region of
    its own keeps whatever is typed in it.
    """

    name = ""  # Its route's name, which is also `main[data-page]` in its stylesheet.

    def __init__(self, address: Address, state: VisitorState) -> None:
        self.address = address
        self.state = state
        self.replies: dict[str, Response] = {}

    def keeps_scores(self) -> bool:
        """Whether it goes on showing the scores that the screen before it had."""
        return False

    def reads(self) -> dict[str, str]:
        """URLs, by a name for each."""
        return {}

    def take(self, replies: dict[str, Response]) -> None:
        self.replies.update(replies)

    def jobs(self) -> Sequence[JobSummary]:
        """The jobs whose scores it shows, or soon will."""
        return []

    def unscored(self) -> list[str]:
        ids = [job["id"] for job in self.jobs()]
        return [job for job in ids if self.state.score(job)["state"] == "pending"]

    def heading(self) -> str:
        raise NotImplementedError

    def regions(self) -> Regions:
        """Each region's id, and its content."""
        raise NotImplementedError

    def deferred(self) -> Sequence[str]:
        """The regions that are to stay, for now, as the last screen left them."""
        return ()

    def title(self) -> str:
        return self.heading() + " · Shortlist"

    def status(self) -> int:
        return 200

    def body(self, name: str) -> object:
        """The JSON of a read that succeeded, or None. A screen casts it to its contract, once."""
        reply = self.replies.get(name)
        return reply.body if reply and reply.ok else None

    def outages(self) -> list[str]:
        """The reads that failed because the server was out of reach."""
        return [name for name, reply in self.replies.items() if is_outage(reply)]

    def shows_outage(self) -> bool:
        """Whether the screen itself tells of it, in the place of the one thing that is missing."""
        return len(self.outages()) == 1

    def placeholder(self, name: str) -> Html:
        """What to show where a read has given nothing."""
        reply = self.replies.get(name)
        if reply is None:
            return h("p.loading", "Loading…")
        if is_outage(reply) and not self.shows_outage():
            # The status line says why, once.
            return h("p.quiet", "This will appear once the server can be reached.")
        return h("p.problem", reply.problem, " ", button("Try again", "reload", ".link"))


def is_outage(reply: Response) -> bool:
    return reply.status in OUTAGES


def job_url(job: str) -> str:
    return "/jobs/" + quote(job)


def reads_of(job: str) -> dict[str, str]:
    """The nine reads of a job's page."""
    url = "/api" + job_url(job)
    reads = {part: url + "/" + part for part in JOB_PARTS}
    reads["posting"] = url
    return reads
