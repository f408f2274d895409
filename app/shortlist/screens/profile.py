"""The visitor's résumé, their private link, and the rest of their data."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from shortlist.contract.limits import MAX_UPLOAD_BYTES
from shortlist.screens import forms
from shortlist.screens.address import link
from shortlist.screens.html import Html, button, h
from shortlist.screens.screen import Screen

if TYPE_CHECKING:
    from fewer import Response
    from shortlist.contract.visitors import Profile
    from shortlist.screens.address import Address
    from shortlist.screens.screen import Regions
    from shortlist.screens.state import VisitorState

UPLOAD_LIMIT = f"{MAX_UPLOAD_BYTES // 2**20} MB"
CONFLICT = (
    "You have unsaved changes, and another résumé has been saved in another tab or on another "
    "device. Save to replace that one, or discard your changes to see it. "
)


class ProfileScreen(Screen):
    name = "profile"

    def __init__(self, address: Address, state: VisitorState) -> None:
        super().__init__(address, state)
        self.outcome: tuple[bool, str] | None = None  # Of the last save: success, and in words.
        self.edited = False  # The form's text is not what is saved.
        self.conflicting = False  # And another résumé has been saved since the editing began.
        self.offering_switch = False
        self.link_failure = ""  # Why a private link could not be followed, if it may yet be.
        self.confirming = ""  # The action that the visitor is being asked about.
        # The form is drawn once. From then on its text is the page's business, not a redraw's.
        self._first_text = self._first_key = ""

    @property
    def profile(self) -> Profile | None:
        return cast("Profile | None", self.body("profile"))

    def reads(self) -> dict[str, str]:
        return {"profile": "/api/profile"}

    def take(self, replies: dict[str, Response]) -> None:
        if self.body("profile") is None:
            super().take(replies)
            if self.profile:
                self._first_text = self.profile["resume"]
                self._first_key = self.profile["resume_key"]
        elif replies["profile"].ok:
            super().take(replies)

    def heading(self) -> str:
        return "Your profile"

    def private_link(self) -> str:
        return "/profile#key=" + self.state.session["key"]

    def regions(self) -> Regions:
        return [
            ("profile-head", [h("h1", self.heading()), self._link_status()]),
            ("resume-form", self._resume()),
            ("resume-status", self._status()),
            ("own-data", [self._other_devices(), self._data()]),
        ]

    def _link_status(self) -> Html | None:
        if self.link_failure:
            words = f"The private link has not been opened. {self.link_failure} "
            return h("p.problem", words, button("Try again", "switch", ".link"))
        return _offer() if self.offering_switch else None

    def _resume(self) -> object:
        if self.profile is None:
            return self.placeholder("profile")
        kinds = ".pdf,.docx,.txt,.md,.json"
        replaces = [("replaces", self._first_key)]
        file = h(
            "input.unseen",
            type="file",
            id="file",
            accept=kinds,
            data_put=link("/api/profile/file", replaces),
            data_early=True,
            data_action="upload",
        )
        advice = "Paste it, or upload a PDF, DOCX, text or JSON Resume file of up to "
        return h(
            "form.inline",
            h("h2", h("label", "Résumé", for_="resume")),
            h("p.quiet", advice, UPLOAD_LIMIT, "."),
            h(
                "textarea",
                self._first_text,
                id="resume",
                name="resume",
                rows=14,
                spellcheck="false",
                autocomplete="off",
            ),
            h(
                "div.actions",
                forms.submit("Save", "save", ".primary", id="save"),
                h("label.button", "Upload a file", file),
            ),
            method="post",
            action=link("/forms/resume", replaces),
            data_done="Your résumé is saved.",
        )

    def _status(self) -> list[Html]:
        profile, parts = self.profile, []
        if self.outcome:
            succeeded, words = self.outcome
            parts.append(h("p.notice" if succeeded else "p.problem", words))
        if self.edited:
            words = CONFLICT if self.conflicting else "You have unsaved changes. "
            parts.append(h("p.notice", words, button("Discard changes", "discard", ".link")))
        elif profile and profile["resume"]:
            parts.append(h("p", h("a.next", "See your best matches", href="/")))
        if profile and not self.state.session["has_resume"]:
            summary = h("summary", "Until you add yours, scores are for this sample résumé")
            parts.append(h("details", summary, h("pre", profile["sample"])))
        return parts

    def _other_devices(self) -> Html:
        choices = [
            button("Copy the link", "copy", id="copy"),
            button("Replace the link", "ask", value="replace", id="replace"),
        ]
        if self.confirming == "replace":
            choices = [
                h("p", "The old link will stop working, and other devices will need the new one."),
                button("Replace it", "replace", ".danger", id="confirm"),
                button("Keep it", "keep", id="replace"),
            ]
        return h(
            "section.panel",
            h("h2", "Another device"),
            h(
                "p",
                "There is no account. Your ",
                h("a", "private link", href=self.private_link(), id="private-link"),
                " opens your shortlist anywhere. Anyone who has it can read and change your data.",
            ),
            h("div.actions", choices),
        )

    def _data(self) -> Html:
        choices = [
            forms.download("Export my data", "download", "/api/me/export", id="export"),
            button("Delete my data", "ask", ".danger", value="delete", id="delete"),
        ]
        if self.confirming == "delete":
            choices = [
                h("p", "Delete your résumé, choices and views? This cannot be undone."),
                button("Delete everything", "delete", ".danger", id="confirm"),
                button("Keep it", "keep", id="delete"),
            ]
        return h(
            "section.panel",
            h("h2", "Your data"),
            h(
                "p",
                "This site keeps your résumé, your choices and the jobs that you open, and counts "
                "your visits while it is trying out a setting. Views and Yes votes are counted "
                "for each employer's jobs, with nothing that identifies you.",
            ),
            h("div.actions", choices),
        )


def _offer() -> Html:
    return h(
        "section.panel",
        h("h2", "Switch to the shortlist in this link?"),
        h("p", "This browser has one of its own. To come back to it, copy its link below first."),
        h("div.actions", button("Switch", "switch", ".primary"), button("Stay", "stay")),
    )
