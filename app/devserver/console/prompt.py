"""The console's page: it takes what is typed, and shows what the worker says."""

from __future__ import annotations

from typing import TYPE_CHECKING

import js

from devserver.console.transcript import Transcript
from fewer.browser import Browser
from fewer.browser.values import decode
from shortlist.browser.dom import element

if TYPE_CHECKING:
    from typing import Any


class Prompt:
    def __init__(self, channel_name: str) -> None:
        self._channel = js.BroadcastChannel.new(channel_name)
        self._source = element("source")
        self._history: list[str] = []
        self._place = 0
        browser = Browser()
        self._transcript = Transcript(element("transcript"), browser.clock)
        browser.listen(self._channel, "message", self._on_message)
        browser.listen(self._source, "keydown", self._on_key)
        browser.listen(element("run"), "click", self._run)
        browser.listen(element("restart"), "click", lambda event: js.location.reload())
        self._channel.postMessage("")  # In case the worker was ready first.

    def _on_key(self, event: Any) -> None:
        source = self._source.value
        in_a_block = source.rstrip(" ").endswith(":") or source.split("\n")[-1].startswith(" ")
        if event.key == "Enter" and not (event.shiftKey or event.isComposing or in_a_block):
            event.preventDefault()
            self._run(event)
        elif event.key in ("ArrowUp", "ArrowDown") and source in self._history + [""]:
            event.preventDefault()
            step = -1 if event.key == "ArrowUp" else 1
            self._place = max(0, min(self._place + step, len(self._history)))
            self._source.value = (self._history + [""])[self._place]

    def _run(self, event: Any) -> None:
        source = self._source.value.rstrip()
        if source and not element("run").disabled:
            self._history.append(source)
            self._place = len(self._history)
            self._source.value = ""
            self._source.focus()
            self._transcript.add("typed", ">>> " + source.replace("\n", "\n... ") + "\n")
            self._set_state("Running…", busy=True)
            self._channel.postMessage(source)

    def _on_message(self, event: Any) -> None:
        kind, text = decode(event.data)
        if kind == "ready":
            self._transcript.draw()
            self._set_state("Ready", busy=False)
        else:
            self._transcript.add(kind, text)

    def _set_state(self, text: str, busy: bool) -> None:
        element("state").textContent = text
        element("run").disabled = busy
