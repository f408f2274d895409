"""The open panel: it redraws as time passes, and switches faults."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from devserver.page import timeline, views
from fewer import Request
from fewer.host import Alarm
from shortlist.browser.dom import element

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from devserver.page.recorder import Recorder
    from fewer import Response
    from fewer.browser import Browser
    from shortlist.browser.app import App
    from shortlist.screens.html import Html

REDRAW_EVERY = 0.25
SCORE_FAULTS = ("slow_scores", "backlog", "failing_scores")


class Panel:
    def __init__(self, browser: Browser, recorder: Recorder, app: Callable[[], App | None]) -> None:
        self.is_open = False
        self._browser = browser
        self._recorder = recorder
        self._app = app
        self._faults: dict[str, Any] = {}
        self._drawn: dict[str, str] = {}
        self._alarm = Alarm(browser.clock, self._draw)
        browser.listen(element("dev"), "click", self._clicked)

    def toggle(self, faults: dict[str, Any]) -> None:
        self.is_open = not self.is_open
        if self.is_open:
            element("dev").insertAdjacentHTML("beforeend", views.panel().text)
            self._drawn = {}
            self.show_faults(faults)
            self._draw()
        else:
            self._alarm.stop()
            element("dev-panel").remove()

    def show_faults(self, faults: dict[str, Any], problem: str = "") -> None:
        self._faults = faults
        if self.is_open:
            self._patch("dev-faults", views.faults(faults, problem))

    def _draw(self) -> None:
        now, recorder = self._browser.clock.now(), self._recorder
        self._patch("dev-chart", timeline.chart(recorder.exchanges, now))
        self._patch("dev-log", timeline.log(recorder.exchanges))
        self._patch("dev-savings", views.savings(recorder.calls, recorder.requests))
        app = self._app()
        if app:
            outbox = app.client.outbox
            self._patch("dev-lanes", views.lanes(outbox, recorder.backoff_ends, now))
        self._alarm.ring_by(now + REDRAW_EVERY)

    def _patch(self, name: str, html: Html) -> None:
        if self._drawn.get(name) != html.text:
            self._drawn[name] = html.text
            js.Idiomorph.morph(
                element(name), html.text, js.JSON.parse('{"morphStyle":"innerHTML"}')
            )

    def _clicked(self, event: Any) -> None:
        control = event.target.id
        if control == "dev-fibonacci":
            self._switch({"backlog": True, "held_polls_off": True}, _restart_polls)
            element("dev").scrollTop = 0  # To the chart.
        elif control == "dev-clear":
            self._switch({}, _read_again)
        for name, _, value in views.SWITCHES:
            if control == "dev-" + name:
                faults = {k: v for k, v in self._faults.items() if k != name}
                if not self._faults.get(name):
                    faults[name] = value
                self._faults = faults  # The next click may come before the reply.
                self._switch(faults, _read_again if name in SCORE_FAULTS else None)

    def _switch(self, faults: dict[str, Any], then: Callable[[App], None] | None) -> None:
        def answered(reply: Response) -> None:
            if not reply.ok:
                self.show_faults({}, reply.problem)
                return
            self.show_faults(reply.body)
            app = self._app()
            if then and app:
                then(app)

        self._browser.send(Request("PUT", "/dev/faults", faults), answered)


def _read_again(app: App) -> None:
    app.tab.refresh()


def _restart_polls(app: App) -> None:
    if app.page.screen.jobs():
        _read_again(app)
    else:
        app.tab.router.go("/")
