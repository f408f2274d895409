"""The résumé's form. What is typed stays, as a draft, until it is saved or discarded."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer import Request
from shortlist.browser.renderer import element
from shortlist.screens.address import link

if TYPE_CHECKING:
    from typing import Any

    from fewer import Response
    from shortlist.browser.pages.page import Page
    from shortlist.screens.profile import ProfileScreen

LARGEST_FILE = 5 * 1024 * 1024


class ResumeForm:
    def __init__(self, page: Page, screen: ProfileScreen) -> None:
        self._page = page
        self._app = page.app
        self._screen = screen
        self._saved: str | None = None  # The saved text that the form was last compared with.
        self._saving = False
        self._save_again = False

    def keep_early_typing(self) -> None:
        """The server's form can be typed in before Python starts."""
        box = element("resume")
        if box is not None and box.value != box.defaultValue:
            self._app.draft.set(box.value)

    def show(self) -> None:
        """The saved résumé has been read. It takes the place of any text but an edit."""
        screen, box = self._screen, element("resume")
        if screen.body("profile") is None or self._saving:
            return
        saved, draft = screen.body("profile")["resume"], self._app.draft.get()
        if self._saved is None:
            _fill(box, saved if draft is None else draft)
        elif saved != self._saved:
            screen.outcome, screen.overtaken = None, screen.edited
            if not screen.edited:
                _fill(box, saved)
        self._saved = saved
        self._compare()

    def typed(self) -> None:
        self._screen.outcome = None
        self._compare()

    def discard(self) -> None:
        _fill(element("resume"), self._saved or "")
        self.typed()

    def save(self) -> None:
        """One at a time, or an earlier text could arrive last."""
        if self._saving:
            self._save_again = True
            return
        url = link("/api/profile", self._replaces())
        self._tell(True, "Saving…")
        request = Request("PUT", url, {"resume": element("resume").value})
        self._send(request, "Saved. Scores are now for this résumé.")

    def upload(self, file: Any) -> None:
        if self._saving:
            self._tell(False, f"Choose {file.name} again when this save has finished.")
        elif file.size > LARGEST_FILE:
            self._tell(False, f"{file.name} is over 5 MB. Save a smaller copy, or paste its text.")
        else:
            headers = {"Content-Type": "application/octet-stream"}
            url = link("/api/profile/file", self._replaces() + [("name", file.name)])
            self._tell(True, f"Reading {file.name}…")
            self._send(
                Request("PUT", url, file, headers, timeout=120),
                f"Saved. Above is the text read from {file.name}: correct it if you need to.",
            )

    def _replaces(self) -> list[tuple[str, Any]]:
        return [("replaces", self._screen.body("profile")["resume_key"])]

    def _send(self, request: Request, success: str) -> None:
        sent = element("resume").value

        def answered(reply: Response) -> None:
            again, self._saving, self._save_again = self._save_again, False, False
            if not (reply.ok and reply.body):
                self._failed(reply)
                return
            text = reply.body["resume"]
            self._note_saved(text, reply.headers["shortlist-resume"], sent)
            self._app.refresh()  # A read from before the save must not be believed.
            if self._page.closed:
                return
            if not self._screen.edited:
                self._tell(True, success if text else "Scores are for the sample résumé again.")
            elif again:
                self.save()

        self._saving = True
        self._app.browser.send(request, answered)

    def _note_saved(self, text: str, key: str, sent: str) -> None:
        app, screen = self._app, self._screen
        app.state.session.update({"has_resume": bool(text), "resume_key": key})
        app.tell_other_tabs()
        if app.draft.get() == sent:
            app.draft.set(None)
        if not self._page.closed:
            screen.body("profile").update({"resume": text, "resume_key": key})
            screen.outcome, screen.overtaken, self._saved = None, False, text
            if element("resume").value == sent:
                _fill(element("resume"), text)
            self._compare()

    def _failed(self, reply: Response) -> None:
        if self._page.closed:
            self._app.show_error("Your résumé was not saved. " + reply.problem)
        else:
            self._tell(False, reply.problem)
            self._page.refresh()

    def _compare(self) -> None:
        """A form that has not been edited leaves alone the draft of another tab."""
        screen, text = self._screen, element("resume").value
        edited = text != self._saved
        if edited:
            self._app.draft.set(text)
        elif screen.edited or self._app.draft.get() == text:
            self._app.draft.set(None)
        screen.edited, screen.overtaken = edited, edited and screen.overtaken
        self._app.draw()

    def _tell(self, succeeded: bool, words: str) -> None:
        self._screen.outcome = (succeeded, words)
        self._app.renderer.announce(words)
        self._app.draw()


def _fill(box: Any, text: str) -> None:
    if box.value != text:  # Or the caret would jump.
        box.value = text
    box.defaultValue = text
