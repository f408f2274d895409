"""Editing a résumé, following or replacing a private link, and deleting everything."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from fewer import Request
from shortlist.browser import identity
from shortlist.browser.pages.page import Page
from shortlist.browser.pages.resume import ResumeForm
from shortlist.browser.renderer import element

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from fewer import Response
    from shortlist.browser.app import App
    from shortlist.screens.profile import ProfileScreen

# What to say after a restart, by the address's fragment.
OUTCOMES = {
    "deleted": "Your data has been deleted.",
    "replaced": "Your private link has been replaced. The old one no longer works.",
}


class ProfilePage(Page):
    screen: ProfileScreen

    def __init__(self, app: App, screen: ProfileScreen) -> None:
        super().__init__(app, screen)
        self._form = ResumeForm(self, screen)
        self._form.keep_early_typing()
        self._key = ""  # Of a private link. It stays in the address until it is done with.
        self._destination = "/shortlist"
        self._busy = False

    def shown(self) -> None:
        self._form.show()
        fragment, self.screen.address.fragment = self.screen.address.fragment, ""
        if fragment in OUTCOMES:
            self.app.router.replace("/profile")
            self.screen.outcome = (True, OUTCOMES[fragment])
            self.app.renderer.announce(OUTCOMES[fragment])
        elif fragment.startswith("key="):
            self._consider(fragment[len("key=") :])
        self.app.draw()

    def on_input(self, event: Any) -> None:
        if event.target.id == "resume":
            self._form.typed()

    def on_save(self, control: Any, event: Any) -> None:
        self._form.save()

    def on_discard(self, control: Any, event: Any) -> None:
        self._form.discard()

    def on_upload(self, control: Any, event: Any) -> None:
        if control.files.length:
            self._form.upload(control.files.item(0))
        control.value = ""  # So that the same file can be chosen again.

    def on_copy(self, control: Any, event: Any) -> None:
        def copied(result: Any) -> None:
            control.textContent = "Copied"
            self.app.renderer.announce("Copied.")

        def refused(error: Any) -> None:
            self.app.show_error("This browser would not copy it. Copy the link's address instead.")

        if js.isSecureContext:
            js.navigator.clipboard.writeText(element("private-link").href).then(copied, refused)
        else:
            refused(None)

    def on_switch(self, control: Any, event: Any) -> None:
        if self._is_own_key():
            self._follow()
        else:
            self.when_saved(self._follow)

    def on_stay(self, control: Any = None, event: Any = None) -> None:
        self.screen.offering_switch, self.screen.link_failure = False, ""
        if not self.closed:
            self.app.router.replace("/profile")

    def on_ask(self, control: Any, event: Any) -> None:
        self.screen.confirming = control.value

    def on_keep(self, control: Any, event: Any) -> None:
        self.screen.confirming = ""

    def on_replace(self, control: Any, event: Any) -> None:
        """The new key is kept before its first use, which is what ends the old one."""

        def issued(body: dict[str, Any]) -> None:
            self._key, self._destination = body["key"], "/profile#replaced"
            self.screen.confirming = ""
            self.app.router.replace("/profile#key=" + self._key)
            session = {"site": self.app.state.session["site"], "key": self._key}
            identity.keep(self.app.browser, session, self._follow)

        self._send(Request("POST", "/api/me/key"), issued, self._complain)

    def on_delete(self, control: Any, event: Any) -> None:
        def deleted(session: dict[str, Any]) -> None:
            self.app.forget(self.app.state.session["id"])
            self._become(session, "/profile#deleted")

        self._send(Request("DELETE", "/api/me"), deleted, self._complain)

    def _consider(self, key: str) -> None:
        self._key, session = key, self.app.state.session
        has_data = session["has_resume"] or session["latest"] or self.client.outbox.latest
        if key == session["key"]:
            self.on_stay()
            self.app.router.go("/shortlist")
        elif (has_data or self.screen.edited) and not self._is_own_key():
            self.screen.offering_switch = True
        else:
            self._follow()

    def _is_own_key(self) -> bool:
        return bool(identity.owner_of(self._key) == self.app.state.session["id"])

    def _follow(self) -> None:
        def failed(reply: Response) -> None:
            if identity.is_refusal(reply):
                self.on_stay()
                self._complain(reply)
            else:
                self.screen.link_failure = reply.problem
                self.app.renderer.announce(reply.problem)
                self.app.draw()

        request = identity.recovery(self._key)
        self._send(request, lambda session: self._become(session, self._destination), failed)

    def _send(
        self,
        request: Request,
        on_success: Callable[[Any], None],
        on_failure: Callable[[Response], None],
    ) -> None:
        """A second press does nothing until the first is answered."""

        def answered(reply: Response) -> None:
            self._busy = False
            if reply.ok and isinstance(reply.body, dict) and "key" in reply.body:
                on_success(reply.body)
            else:
                on_failure(reply)

        if not self._busy:
            self._busy = True
            self.app.browser.send(request, answered)

    def _complain(self, reply: Response) -> None:
        self.app.show_error(reply.problem)

    def _become(self, session: dict[str, Any], url: str) -> None:
        def restart() -> None:
            self.app.dismiss()
            self.app.tell_other_tabs()
            self.app.router.replace(url)
            self.app.restart()

        self._busy = True
        identity.keep(self.app.browser, session, restart)
