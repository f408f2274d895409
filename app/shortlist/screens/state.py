"""What a tab knows about its visitor, from the server and from its own queued reports."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens.choices import KINDS

if TYPE_CHECKING:
    from typing import Literal, TypedDict

    from shortlist.contract.jobs import Card
    from shortlist.contract.reports import Choice, ChoiceKind, Choices
    from shortlist.contract.scores import PendingScore, Score
    from shortlist.contract.visitors import Session
    from shortlist.screens.choices import ReportedChoice

    class StalledScore(TypedDict):
        """The poller has given up waiting for it."""

        state: Literal["stalled"]

    KnownScore = Score | StalledScore

PENDING: PendingScore = {"state": "pending"}
NOT_CHOSEN: Choice = {"value": None, "at": -1}


class VisitorState:
    """Of two choices on a job the later stands, so no reply can undo a newer vote."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.scores: dict[str, KnownScore] = {}
        self._choices: dict[tuple[ChoiceKind, str], Choice] = {}
        # The list that the visitor last looked at, which a job's page steps through.
        self.result_ids: list[str] = []
        self.results_url = "/"

    def score(self, job: str) -> KnownScore:
        return self.scores.get(job, PENDING)

    def choice(self, kind: ChoiceKind, job: str) -> Choice:
        return self._choices.get((kind, job), NOT_CHOSEN)

    def vote(self, job: str) -> str | None:
        return self.choice("vote", job)["value"]

    def applied(self, job: str) -> bool:
        return bool(self.choice("applied", job)["value"])

    def add_card(self, card: Card) -> None:
        self.scores[card["id"]] = card["score"] or PENDING
        self.add_choices(card["id"], card["choices"])

    def add_choices(self, job: str, choices: Choices) -> None:
        for kind, choice in choices.items():
            if choice["at"] >= self.choice(kind, job)["at"]:
                self._choices[kind, job] = choice

    def apply_report(self, choice: ReportedChoice) -> None:
        self.add_choices(choice["job"], {choice["kind"]: choice})

    def retract(self, choice: ReportedChoice) -> None:
        """Stop showing a choice that will never be saved."""
        if self.choice(choice["kind"], choice["job"])["at"] == choice["at"]:
            del self._choices[choice["kind"], choice["job"]]

    def forget(self, job: str) -> None:
        self.scores.pop(job, None)
        for kind in KINDS:
            self._choices.pop((kind, job), None)

    def following(self, job: str, count: int) -> list[str]:
        start = self.result_ids.index(job) + 1 if job in self.result_ids else len(self.result_ids)
        return self.result_ids[start : start + count]
