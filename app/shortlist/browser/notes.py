"""Saving notes as they are typed. `screens/note.py` says how their versions combine."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fewer import Lane
from shortlist.screens.choices import choice_in
from shortlist.screens.note import excess_length

if TYPE_CHECKING:
    from fewer import Host, Outbox
    from shortlist.screens.state import VisitorState

# Pauses in typing send nothing early, so a minute of it takes at most five requests.
NOTES_LANE = Lane("notes", size=20, quiet=15, age=15)


class NoteDrafts:
    def __init__(self, host: Host, outbox: Outbox, state: VisitorState) -> None:
        self._host = host
        self._outbox = outbox
        self._state = state

    def save(self, job: str, text: str, seen: dict[str, int]) -> None:
        """`seen` is that of the note from which `text` was made, which may have changed since."""
        application = self._state.application(job)
        if excess_length(text) > 0:
            application.hold_overlong((text, seen))
            return
        application.hold_overlong(None)
        writer = application.writer = application.writer or self._host.new_id()[-12:]
        data = {"job": job, "text": text, "writer": writer, "seen": seen}
        # A draft replaces the one that is waiting, unless that is another tab's and was not seen.
        key = "note " + job + (" " + writer if self._any_unseen(job, writer, seen) else "")
        after = max(application.latest(), self._state.session["latest"])
        self._outbox.add("note", data, lane=NOTES_LANE.name, after=after, key=key)

    def _any_unseen(self, job: str, writer: str, seen: dict[str, int]) -> bool:
        for report in self._outbox.waiting():
            draft = report["kind"] == "note" and choice_in(report)
            if draft and draft["job"] == job:
                other = draft["data"].get("writer", "")
                if other != writer and seen.get(other, -1) < draft["at"]:
                    return True
        return False
