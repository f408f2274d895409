"""What a tab knows about its visitor, from the server and from its own queued reports."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

    Card = dict[str, Any]

PENDING: dict[str, Any] = {"state": "pending"}


def is_choice(report: dict[str, Any]) -> bool:
    """Whether it is a vote or an Applied mark that a page can show. Storage may hold anything."""
    data = report["data"]
    return (
        report["kind"] in ("vote", "applied")
        and isinstance(data, dict)
        and isinstance(data.get("job"), str)
        and data.get("choice") in ("yes", "maybe", "no", None)
    )


class VisitorState:
    """Of two choices on a job the later stands, so no reply can undo a newer vote."""

    def __init__(self, session: dict[str, Any]) -> None:
        self.session = session
        self.scores: dict[str, dict[str, Any]] = {}
        self._choices: dict[tuple[str, str], tuple[int, str | None]] = {}
        # The list that the visitor last looked at, which a job's page steps through.
        self.result_ids: list[str] = []
        self.results_url = "/"

    def score(self, job: str) -> dict[str, Any]:
        return self.scores.get(job, PENDING)

    def vote(self, job: str) -> str | None:
        return self._choices.get(("vote", job), (0, None))[1]

    def applied(self, job: str) -> bool:
        return bool(self._choices.get(("applied", job), (0, None))[1])

    def chosen_at(self, kind: str, job: str) -> int:
        return self._choices.get((kind, job), (-1, None))[0]

    def add_card(self, card: Card) -> None:
        self.scores[card["id"]] = card["score"] or PENDING
        self.add_choices(card["id"], card["choices"])

    def add_choices(self, job: str, choices: dict[str, Any]) -> None:
        for kind, choice in choices.items():
            self._choose(kind, job, choice["at"], choice["value"])

    def apply_report(self, report: dict[str, Any]) -> None:
        kind, data = report["kind"], report["data"]
        value = data.get("choice") if kind == "vote" else "yes" if data.get("applied") else None
        self._choose(kind, data["job"], report["at"], value)

    def retract(self, report: dict[str, Any]) -> None:
        """Stop showing a choice that will never be saved."""
        kind, job = report["kind"], report["data"]["job"]
        if self.chosen_at(kind, job) == report["at"]:
            del self._choices[kind, job]

    def forget(self, job: str) -> None:
        self.scores.pop(job, None)
        self._choices.pop(("vote", job), None)
        self._choices.pop(("applied", job), None)

    def following(self, job: str, count: int) -> list[str]:
        start = self.result_ids.index(job) + 1 if job in self.result_ids else len(self.result_ids)
        return self.result_ids[start : start + count]

    def _choose(self, kind: str, job: str, at: int, value: str | None) -> None:
        if at >= self.chosen_at(kind, job):
            self._choices[kind, job] = (at, value)
