"""Computing one score, with jobs embedded when first needed."""

from collections.abc import Callable
from functools import lru_cache

from sqlalchemy import bindparam, delete, select

from shortlist.contract.scores import Score
from shortlist.server.catalogue import jobs
from shortlist.server.matching.matcher import VERSION, EmbeddedResume, Matcher
from shortlist.server.matching.model import Model, load_model
from shortlist.server.storage import tables
from shortlist.server.storage.database import Database, upsert
from shortlist.server.storage.tables import facts, job_embeddings, preparations, rankings, scores
from shortlist.server.visitors import profiles

_KEPT = (
    select(tables.jobs.c.digest, job_embeddings.c.digest, job_embeddings.c.embedding)
    .outerjoin_from(tables.jobs, job_embeddings, job_embeddings.c.job == tables.jobs.c.id)
    .where(tables.jobs.c.id == bindparam("job"))
)


class Scorer:
    def __init__(self, database: Database, load: Callable[[], Model] = load_model) -> None:
        self._database = database
        self._load = load
        self._matcher: Matcher | None = None
        self._method = ""  # The code and the weights that scores and vectors come from.
        self.resume = lru_cache(maxsize=64)(self._embed_resume)

    @property
    def is_loaded(self) -> bool:
        return self._matcher is not None

    def prepare(self) -> Matcher:
        """Load the model, or raise `ModelUnavailable`."""
        if self._matcher is None:
            model = self._load()
            self._method = f"{VERSION} {model.fingerprint}"
            self._clear_outdated()
            self._matcher = Matcher(model)
        return self._matcher

    def score(self, resume_key: str, job: str) -> Score:
        match = self.prepare().match(self.resume(resume_key), self.prepared_job(job))
        return {
            "state": "ready",
            "score": match.score,
            "blockers": match.blockers,
            "reason": match.reason,
            "breakdown": match.breakdown,
        }

    def _clear_outdated(self) -> None:
        """What failed for want of a model, or came from another method, starts again."""
        name = facts.c.name == "matcher"
        with self._database.write() as connection:
            same = connection.scalar(select(facts.c.value).where(name)) == self._method
            outdated = scores.c.state == "failed" if same else scores.c.state != "pending"
            connection.execute(delete(scores).where(outdated))
            connection.execute(delete(rankings).where(rankings.c.failed | (not same)))
            if not same:
                connection.execute(delete(preparations))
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

    def embedding_digest(self, job_digest: str) -> str:
        return f"{self._method} {job_digest}"

    def prepared_job(self, job: str) -> bytes:
        matcher = self.prepare()
        with self._database.read() as connection:
            if (row := connection.execute(_KEPT, {"job": job}).first()) is None:
                raise Gone
            job_digest, kept_digest, kept = row
            if (digest := self.embedding_digest(job_digest)) == kept_digest:
                return bytes(kept)
            if (posting := jobs.posting(connection, job)) is None:
                raise Gone
        embedding = matcher.embed_job(posting)
        values = {"digest": digest, "embedding": embedding}
        with self._database.write() as connection:
            # A pasted job may have been deleted meanwhile, and then nothing of it may stay.
            exists = select(tables.jobs.c.id).filter_by(id=job).with_for_update(read=True)
            if not connection.scalar(exists):
                raise Gone
            added = upsert(connection, job_embeddings).values(job=job, **values)
            connection.execute(added.on_conflict_do_update(index_elements=["job"], set_=values))
        return embedding


class Gone(LookupError):
    """The résumé or the job was removed while its score waited."""
