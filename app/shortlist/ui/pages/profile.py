"""Saving a résumé, following a private link, and deleting everything."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from fewer import Request
from shortlist.ui import identity
from shortlist.ui.pages.page import Page
from shortlist.ui.stage import element
from shortlist.ui.views.address import link

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer import Response
    from shortlist.ui.views.profile import ProfileScreen

LARGEST_FILE = 5 * 1024 * 1024


class ProfilePage(Page):
    screen: ProfileScreen

    def shown(self) -> None:
        address, session = self.screen.address, self.app.known.session
        if not address.fragment.startswith("key="):
            return
        key, address.fragment = address.fragment[len("key=") :], ""
        self.app.router.replace("/profile")  # The key should not linger in the history.
        if key == session["key"]:
            self.app.router.go("/shortlist")
        elif session["has_resume"] or session["latest"] or self.client.outbox.latest:
            self.screen.offered_key = key
            self.app.draw()
        else:
            self._send(identity.recovery(key), self._become("/shortlist"))

    def on_save(self, control: Any, event: Any) -> None:
        request = Request("PUT", "/api/profile", {"resume": element("resume").value})
        self._save(request, "Saved. Scores are now for this résumé.")

    def on_upload(self, control: Any, event: Any) -> None:
        if not control.files.length:
            return
        file = control.files.item(0)
        if file.size > LARGEST_FILE:
            self._tell(False, f"{file.name} is over 5 MB. Save a smaller copy, or paste its text.")
        else:
            headers = {"Content-Type": "application/octet-stream"}
            url = link("/api/profile/file", [("name", file.name)])
            self._tell(True, f"Reading {file.name}…")
            self._save(
                Request("PUT", url, file, headers, timeout=120),
                f"Saved. Above is the text read from {file.name}: correct it if you need to.",
            )
        control.value = ""  # So that the same file can be chosen again.

    def on_copy(self, control: Any, event: Any) -> None:
        def copied(result: Any) -> None:
            control.textContent = "Copied"
            self.app.stage.announce("Copied.")

        def refused(error: Any) -> None:
            self.app.complain("This browser would not copy it. Copy the link's address instead.")

        if js.isSecureContext:
            js.navigator.clipboard.writeText(element("private-link").href).then(copied, refused)
        else:
            refused(None)

    def on_switch(self, control: Any, event: Any) -> None:
        request = identity.recovery(self.screen.offered_key)
        self.when_saved(lambda: self._send(request, self._become("/shortlist")))

    def on_stay(self, control: Any, event: Any) -> None:
        self.screen.offered_key = ""

    def on_ask_to_delete(self, control: Any, event: Any) -> None:
        self.screen.confirming_deletion = True

    def on_keep(self, control: Any, event: Any) -> None:
        self.screen.confirming_deletion = False

    def on_delete(self, control: Any, event: Any) -> None:
        def deleted(session: dict[str, Any]) -> None:
            self.client.outbox.forget()
            self._become("/profile#deleted")(session)

        self._send(Request("DELETE", "/api/me"), deleted)

    def take_over(self) -> None:
        if self.screen.address.fragment == "deleted":
            self.app.router.replace("/profile")
            self._tell(True, "Your data has been deleted.")
        super().take_over()

    def _save(self, request: Request, success: str) -> None:
        def answered(reply: Response) -> None:
            if not (reply.ok and reply.body):
                self._tell(False, reply.problem)
                return
            text = reply.body["resume"]
            self.app.known.session["has_resume"] = bool(text)
            self.client.prefetcher.clear()
            self.app.tell_other_tabs()
            if self.closed:
                self.app.page.refresh()
                return
            self.screen.body("profile")["resume"] = element("resume").value = text
            self._tell(True, success if text else "Scores are for the sample résumé again.")

        self.app.browser.send(request, answered)

    def _tell(self, succeeded: bool, words: str) -> None:
        if self.closed:
            self.app.complain(words)
            return
        self.screen.outcome = (succeeded, words)
        self.app.stage.announce(words)
        self.app.draw()

    def _send(self, request: Request, on_success: Callable[[Any], None]) -> None:
        def answered(reply: Response) -> None:
            if reply.ok and reply.body:
                on_success(reply.body)
            else:
                self.app.complain(reply.problem)

        self.app.browser.send(request, answered)

    def _become(self, url: str) -> Callable[[dict[str, Any]], None]:
        """Start afresh at `url` as another visitor, so that nothing of this one lingers."""

        def restart() -> None:
            self.app.tell_other_tabs()
            self.app.router.replace(url)
            js.location.reload()

        return lambda session: identity.keep(self.app.browser, session, restart)
