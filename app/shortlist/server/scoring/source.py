"""Where the API gets scores. The dev server passes in a source that makes them slow or fail."""

from collections.abc import Collection
from contextlib import AbstractContextManager

from sqlalchemy import Connection

from shortlist.contract.scores import Score
from shortlist.server.scoring import store
from shortlist.server.scoring.held_polls import HeldPoll, HeldPolls


class ScoreSource:
    def look_up(
        self, connection: Connection, resume_key: str, ids: Collection[str], *, detail: bool = False
    ) -> dict[str, Score]:
        """The scores that have been started."""
        return store.look_up(connection, resume_key, ids, detail=detail)

    def watch(
        self, polls: HeldPolls, resume_key: str, ids: Collection[str]
    ) -> AbstractContextManager[HeldPoll | None]:
        """Hold a poll that is told whenever `look_up` would find one of these scores settled."""
        return polls.hold(resume_key, ids)
