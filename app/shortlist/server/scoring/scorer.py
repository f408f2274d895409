"""Computing one score, with jobs embedded when first needed."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from typing import cast

from sqlalchemy import delete, select

from shortlist.contract.scores import Breakdown, Score
from shortlist.server.catalogue import jobs
from shortlist.server.matching.matcher import VERSION, EmbeddedResume, Matcher
from shortlist.server.matching.model import Model, load_model
from shortlist.server.storage.database import Database, upsert
from shortlist.server.storage.tables import facts, job_embeddings, scores
from shortlist.server.visitors import profiles


class Scorer:
    def __init__(self, database: Database, load: Callable[[], Model] = load_model) -> None:
        self._database = database
        self._load = load
        self._matcher: Matcher | None = None
        self._method = ""  # The code and the weights that scores and vectors come from.
        self._resume = lru_cache(maxsize=64)(self._embed_resume)

    def prepare(self) -> Matcher:
        """Load the model, or raise `ModelUnavailable`."""
        if self._matcher is None:
            model = self._load()
            self._method = f"{VERSION} {model.fingerprint}"
            self._clear_outdated()
            self._matcher = Matcher(model)
        return self._matcher

    def score(self, resume_key: str, job: str) -> Score:
        match = self.prepare().match(self._resume(resume_key), self._job(job))
        return {
            "state": "ready",
            "score": match.score,
            "blockers": match.blockers,
            "reason": match.reason,
            "breakdown": cast(Breakdown, match.breakdown),
        }

    def _clear_outdated(self) -> None:
        """Scores that failed for want of a model, or came from another method, start again."""
        name = facts.c.name == "matcher"
        with self._database.write() as connection:
            same = connection.scalar(select(facts.c.value).where(name)) == self._method
            outdated = scores.c.state == "failed" if same else scores.c.state != "pending"
            connection.execute(delete(scores).where(outdated))
            fact = upsert(connection, facts).values(name="matcher", value=self._method)
            connection.execute(
                fact.on_conflict_do_update(index_elements=["name"], set_={"value": self._method})
            )

    def _embed_resume(self, resume_key: str) -> EmbeddedResume:
        with self._database.read() as connection:
            text = profiles.resume(connection, resume_key)
        if text is None:
            raise Gone
        return self.prepare().embed_resume(text)

    def _job(self, job: str) -> bytes:
        with self._database.read() as connection:
            posting = jobs.posting(connection, job)
            if posting is None:
                raise Gone
            digest = hashlib.sha256(f"{self._method}{posting!r}".encode()).hexdigest()
            kept: bytes | None = connection.scalar(
                select(job_embeddings.c.embedding).filter_by(job=job, digest=digest)
            )
        if kept is not None:
            return kept
        embedding = self.prepare().embed_job(posting)
        values = {"digest": digest, "embedding": embedding}
        with self._database.write() as connection:
            row = upsert(connection, job_embeddings).values(job=job, **values)
            connection.execute(row.on_conflict_do_update(index_elements=["job"], set_=values))
        return embedding


class Gone(LookupError):
    """The résumé or the job was removed while its score waited."""
