"""The visitor's résumé, their private link, and the rest of their data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.ui.views.html import Html, button, h
from shortlist.ui.views.screen import Screen

if TYPE_CHECKING:
    from typing import Any

    from shortlist.ui.views.address import Address
    from shortlist.ui.views.known import Known
    from shortlist.ui.views.screen import Regions


class ProfileScreen(Screen):
    module = "profile"

    def __init__(self, address: Address, known: Known) -> None:
        super().__init__(address, known)
        self.outcome: tuple[bool, str] | None = None  # Of the last save: success, and in words.
        self.offered_key = ""
        self.confirming_deletion = False

    def reads(self) -> dict[str, str]:
        return {"profile": "/api/profile"}

    def heading(self) -> str:
        return "Your profile"

    def regions(self) -> Regions:
        return [
            ("profile-head", [h("h1", self.heading()), self.offered_key and _offer()]),
            ("resume-form", self._resume()),
            ("resume-status", self._status()),
            ("own-data", [self._private_link(), self._data()]),
        ]

    def _resume(self) -> Any:
        profile = self.body("profile")
        if profile is None:
            return self.absence("profile")
        kinds = ".pdf,.docx,.txt,.md,.json"
        return [
            h("h2", h("label", "Résumé", for_="resume")),
            h(
                "p.quiet",
                "Paste it, or upload a PDF, DOCX, text or JSON Resume file of up to 5 MB.",
            ),
            h("textarea", profile["resume"], id="resume", rows=14, spellcheck="false"),
            h(
                "div.actions",
                button("Save", "save", ".primary", id="save"),
                h(
                    "label.button",
                    "Upload a file",
                    h("input.unseen", type="file", id="file", accept=kinds, data_action="upload"),
                ),
            ),
        ]

    def _status(self) -> list[Any]:
        profile, parts = self.body("profile"), []
        if self.outcome:
            succeeded, words = self.outcome
            parts.append(h("p.notice" if succeeded else "p.problem", words))
        if profile and not self.known.session["has_resume"]:
            summary = h("summary", "Until you add yours, scores are for this sample résumé")
            parts.append(h("details", summary, h("pre", profile["sample"])))
        return parts

    def _private_link(self) -> Html:
        url = "/profile#key=" + self.known.session["key"]
        return h(
            "section.panel",
            h("h2", "Another device"),
            h(
                "p",
                "There is no account. Your ",
                h("a", "private link", href=url, id="private-link"),
                " opens your shortlist anywhere. Anyone who has it can read and change your data.",
            ),
            button("Copy the link", "copy", id="copy"),
        )

    def _data(self) -> Html:
        choices: list[Any] = [
            button("Export my data", "download", value="/api/me/export", id="export"),
            button("Delete my data", "ask_to_delete", ".danger", id="delete"),
        ]
        if self.confirming_deletion:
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
