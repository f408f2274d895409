"""Adding a job that was found elsewhere, editing one, and the list of those added so far."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from fewer.text import quote
from shortlist.screens.address import link
from shortlist.screens.bookmarklet import bookmarklet
from shortlist.screens.html import Html, button, h
from shortlist.screens.screen import Screen, job_url

if TYPE_CHECKING:
    from fewer import Response
    from shortlist.contract.jobs import JobSummary
    from shortlist.contract.pasted import PastedJobs
    from shortlist.screens.address import Address
    from shortlist.screens.screen import Regions
    from shortlist.screens.state import VisitorState

# The fields of a draft that a person sees, with their labels.
FIELDS = [
    ("title", "Title"),
    ("employer", "Employer"),
    ("location", "Place"),
    ("workplace", "Workplace"),
    ("pay", "Pay"),
    ("employment_type", "Job type"),
    ("closes", "Closing date"),
    ("url", "Link to the posting"),
    ("text", "Text"),
]
WORKPLACES = [("", "On site, or not stated"), ("hybrid", "Hybrid"), ("remote", "Remote")]
SOURCE = "paste-text"


class PasteScreen(Screen):
    """It shows a box to paste into until there is a draft, and then the draft's fields.

    Neither form changes as it is typed in, so a redraw leaves it alone. Autocomplete is off
    because Back would otherwise give the text to the browser's next visitor.
    """

    name = "paste"

    def __init__(self, address: Address, state: VisitorState) -> None:
        super().__init__(address, state)
        self.editing = address.params.get("edit", "")
        # Whether the address brings a posting, from the bookmarklet or from another app.
        self.receiving = not self.editing and bool(address.pick(["shared", "title", "text", "url"]))
        self.draft: dict[str, str] | None = None
        self.origin = ""  # Only the browser knows it.
        self.busy = ""
        self.problem = ""
        self.advice = ""
        self.deleting = ""  # The job that the visitor is being asked about.

    def reads(self) -> dict[str, str]:
        if self.editing:
            return {"draft": "/api/pasted/" + quote(self.editing)}
        return {"pasted": "/api/pasted"}

    def take(self, replies: dict[str, Response]) -> None:
        super().take(replies)
        self.draft = self.draft or cast("dict[str, str] | None", self.body("draft"))

    def heading(self) -> str:
        return "Edit this job" if self.editing else "Paste a job"

    def shows_outage(self) -> bool:
        """The list of pasted jobs is too far down to tell of it."""
        return self.outages() == ["draft"]

    def regions(self) -> Regions:
        at_start = not (self.draft or self.editing or self.receiving)
        return [
            ("paste-head", [h("h1", self.heading()), h("p.quiet", self._about())]),
            ("paste-form", _source_form() if at_start else self._draft_form()),
            ("paste-status", self._status()),
            ("paste-anywhere", self._anywhere() if at_start else None),
            ("pasted-jobs", self._list() if at_start else None),
        ]

    def _about(self) -> str:
        if self.editing:
            return "Your vote, stages and note stay with it."
        if self.draft:
            return "Check what was read, and correct it. Nothing is saved until you press Save."
        return "Found a job somewhere else? Add it to see its score. Only you can see it."

    def _draft_form(self) -> Html | None:
        draft = self.draft
        if not draft:
            if self.editing:
                return self.placeholder("draft")
            return None if self.problem else h("p.loading", "Reading the job…")
        no_text = "There is no text yet. Copy it from the posting into Text, to get a true score."
        return h(
            "div.panel",
            None if draft["text"] else h("p.notice.caution", no_text),
            h("div.draft", [_field(name, label, draft[name]) for name, label in FIELDS]),
            h(
                "div.actions",
                button("Save", "save", ".primary", id="save"),
                button("Cancel", "cancel", id="cancel"),
            ),
        )

    def _status(self) -> Html | None:
        if self.problem:
            again = self.receiving and [" ", button("Try again", "receive", ".link")]
            return h("p.problem", self.problem, again, id="paste-problem")
        return h("p.notice", self.busy) if self.busy and not self.receiving else None

    def _anywhere(self) -> Html | None:
        if not self.origin:
            return None
        address = bookmarklet(self.origin)
        return h(
            "section.panel",
            h("h2", "Save from any site"),
            h(
                "p",
                "Drag this button to your bookmarks bar. Then press it while you read a posting, "
                "and the job opens here. If the page has several jobs, select the text of one.",
            ),
            h(
                "div.actions",
                h("a.button.bookmarklet", "Save to Shortlist", href=address, data_instead="drag"),
                button("Copy its address", "copy", ".link", value=address),
            ),
            h("p.notice", self.advice) if self.advice else None,
            h("p.quiet", "On Android, install Shortlist from Chrome's menu, and share jobs to it."),
        )

    def _list(self) -> object:
        pasted = cast("PastedJobs | None", self.body("pasted"))
        if pasted is None:
            return self.placeholder("pasted") if "pasted" in self.replies else None
        rows = [self._row(job) for job in pasted["jobs"]]
        return rows and h("section.added", h("h2", "Jobs that you have added"), h("ul.rows", rows))

    def _row(self, job: JobSummary) -> Html:
        job_id, name, control = job["id"], job["title"], "delete-" + job["id"]
        edit = link("/paste", [("edit", job_id)])
        choices = [
            h("a.button", "Edit", href=edit, aria_label="Edit " + name),
            button("Delete", "ask", value=job_id, id=control, aria_label="Delete " + name),
        ]
        if self.deleting == job_id:
            choices = [
                h("p", "Delete it, with your vote and notes on it?"),
                button("Delete it", "delete", ".danger", value=job_id),
                button("Keep it", "ask", value="", id=control),
            ]
        title = h("h3", h("a", name, href=job_url(job_id), id="link-" + job_id))
        where = h(
            "p.where", " · ".join([text for text in (job["employer"], job["location"]) if text])
        )
        return h("li.row", h("div.summary", title, where), h("div.actions", choices))


def _source_form() -> Html:
    picker = h(
        "input.unseen", type="file", id="file", accept=".html,.htm,.txt,.md", data_action="upload"
    )
    return h(
        "div.panel",
        h(
            "div.field",
            h("label", "The posting's text, with its title on the first line", for_=SOURCE),
            h("textarea", id=SOURCE, rows=9, spellcheck="false", autocomplete="off"),
        ),
        h(
            "div.actions",
            button("Preview", "preview", ".primary", id="preview"),
            h("label.button", "Upload a saved page", picker),
        ),
    )


def _field(name: str, label: str, value: str) -> Html:
    common = {"id": "draft-" + name, "autocomplete": "off"}
    if name == "text":
        control = h("textarea", value, rows=12, spellcheck="false", **common)
    elif name == "workplace":
        options = [h("option", text, value=key, selected=key == value) for key, text in WORKPLACES]
        control = h("select", options, **common)
    else:
        control = h("input", value=value, type="date" if name == "closes" else None, **common)
    return h("div.field", h("label", label, for_=common["id"]), control, data_field=name)
