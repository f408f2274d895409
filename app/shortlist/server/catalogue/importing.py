"""Writing a source's postings to the catalogue, while a server may be using it."""

import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import IO, NamedTuple

from sqlalchemy import Connection, delete, exists, select

from shortlist.server.catalogue import index, membership, storing
from shortlist.server.catalogue.identity import (
    Outline,
    Repeats,
    new_id,
    recognise,
    recognise_elsewhere,
)
from shortlist.server.catalogue.jobs import start_edition
from shortlist.server.catalogue.membership import SAMPLES, UNNAMED
from shortlist.server.catalogue.terms import posting_terms
from shortlist.server.postings.posting import Posting, Skipped
from shortlist.server.storage.database import Database
from shortlist.server.storage.failures import UNAVAILABLE, StorageError, cause
from shortlist.server.storage.tables import jobs, scores, source_jobs

Rows = Iterable[tuple[int, Posting] | Skipped]


@dataclass
class Outcome:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    repeated: int = 0
    closed: int = 0
    saved: int = field(default=0, compare=False)
    """How many of the added and updated jobs have been committed."""
    skipped: list[Skipped] = field(default_factory=list)


class Spool:
    """A file's postings, read to the end before any is saved. Only their outlines are in memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.outlines: list[Outline] = []
        self.outcome = Outcome()
        self._file = file

    def fill(self, rows: Rows) -> None:
        repeats = Repeats()
        for row in rows:
            if isinstance(row, Skipped):
                self.outcome.skipped.append(row)
            elif repeats.is_new(outline := Outline.of(row[1])):
                self.outlines.append(outline)
                pickle.dump(row[1], self._file)
            else:
                self.outcome.repeated += 1

    def postings(self) -> Iterator[Posting]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in self.outlines)


class _Offer(NamedTuple):
    """A job as one source last gave it."""

    reference: str
    digest: str
    withdrawn: bool


class _Stored(NamedTuple):
    number: int
    sample: bool
    withdrawn: bool
    removed: bool
    offered_elsewhere: bool
    offer: _Offer | None
    outline: Outline


def import_postings(
    database: Database,
    rows: Rows,
    *,
    source: str = UNNAMED,
    replace: bool = False,
    sample: bool = False,
    progress: Callable[[int], None] = lambda done: None,
) -> Outcome:
    """Add and update a source's jobs. Nothing is written until `rows` has ended without an error.

    `replace` withdraws the source's jobs that `rows` lacks. While jobs are being written,
    `progress` is told how many are done so far.
    """
    with spooled(database) as spool:
        spool.fill(rows)
        if spool.outlines:
            with membership.sole_writer(database) as writer:
                with writer.write() as connection:
                    number = membership.ensure_source(connection, SAMPLES if sample else source)
                save(writer, spool, number, replace=replace, progress=progress)
    return spool.outcome


@contextmanager
def spooled(database: Database) -> Iterator[Spool]:
    """Jobs are committed in batches, so a full disk or an outage can leave some of them saved."""
    spool = None
    try:
        # In the data folder, since /tmp is often memory.
        with tempfile.TemporaryFile(dir=database.folder) as file:
            yield (spool := Spool(file))
    except (*UNAVAILABLE, OSError) as error:
        state = (
            f"{spool.outcome.saved:,} of {len(spool.outlines):,} jobs were saved before that"
            if spool and spool.outcome.saved
            else "No job was added or updated"
        )
        raise StorageError(
            f"The import stopped: {cause(error)}. {state}. Run it again to finish."
        ) from error


def save(
    writer: storing.BulkWriter,
    spool: Spool,
    source: int,
    *,
    replace: bool,
    progress: Callable[[int], None],
) -> None:
    """Jobs are closed last, so an import that is killed has closed none by mistake."""
    outcome = spool.outcome
    with writer.database.read() as connection:
        samples = membership.source_number(connection, SAMPLES)
        stored = _stored(connection, source)
    ids = _identify(spool.outlines, stored, sample=source == samples)

    remaining = zip(ids, spool.postings(), spool.outlines, strict=True)
    while postings := list(islice(remaining, storing.JOBS_PER_TRANSACTION)):
        batch = _Batch(source, outcome, sample=source == samples)
        for id, posting, outline in postings:
            batch.add(id, posting, outline, stored.get(id))
        if batch.offers:
            with writer.write() as connection:
                batch.write(connection)
        outcome.saved = outcome.added + outcome.updated
        progress(outcome.saved + outcome.unchanged)

    if replace:
        damaged = {row.reference for row in outcome.skipped} - {""}
        absent = (stored[id] for id in stored.keys() - ids)
        gone = [
            job.number
            for job in absent
            if job.offer and not job.offer.withdrawn and job.offer.reference not in damaged
        ]
        outcome.closed = membership.withdraw(writer, source, gone)
    if ids and samples and source != samples:
        membership.remove_source(writer, samples)
    membership.delete_unkept(writer)
    if outcome.saved:
        with writer.write() as connection:
            index.settle(connection)


def _stored(connection: Connection, source: int) -> dict[str, _Stored]:
    """Every job but the pasted ones, with what this source last said of it."""
    own, other = source_jobs.alias("own"), source_jobs.alias("other")
    elsewhere = exists().where(
        other.c.number == jobs.c.number, other.c.source != source, ~other.c.withdrawn
    )
    rows = connection.execute(
        select(
            *jobs.c["id", "number", "sample", "withdrawn"],
            jobs.c.removed.is_not(None),
            elsewhere,
            *own.c[_Offer._fields],
            *jobs.c[Outline._fields],
        )
        .outerjoin_from(jobs, own, (own.c.number == jobs.c.number) & (own.c.source == source))
        .where(jobs.c.owner.is_(None))
        .order_by(jobs.c.number)
    )
    stored = {}
    for id, number, sample, withdrawn, removed, offered, reference, digest, gone, *outline in rows:
        offer = _Offer(reference, digest, gone) if digest else None
        stored[id] = _Stored(number, sample, withdrawn, removed, offered, offer, Outline(*outline))
    return stored


def _identify(outlines: list[Outline], stored: dict[str, _Stored], sample: bool) -> list[str]:
    """Each posting's id: that of one of its source's jobs, or of another's, or a new one."""
    own, others = {}, {}
    for id, job in stored.items():
        if job.offer:
            own[id] = job.outline._replace(reference=job.offer.reference, digest=job.offer.digest)
        elif job.sample == sample:
            others[id] = job.outline
    known = recognise(outlines, own)
    strangers = [outline for outline, id in zip(outlines, known, strict=True) if not id]
    known_elsewhere = iter(recognise_elsewhere(strangers, others))

    ids, taken = [], set(stored)
    for known_id, outline in zip(known, outlines, strict=True):
        ids.append(known_id or next(known_elsewhere) or new_id(outline, taken))
        taken.add(ids[-1])
    return ids


class _Batch:
    """What one transaction writes. It is made beforehand, to keep the transaction short."""

    def __init__(self, source: int, outcome: Outcome, sample: bool) -> None:
        self.offers: dict[str, _Offer] = {}
        self._source = source
        self._outcome = outcome
        self._sample = sample
        self._numbers: dict[str, int] = {}
        self._rows: list[storing.Row] = []
        self._terms: dict[str, str] = {}
        self._to_rescore: list[str] = []

    def add(self, id: str, posting: Posting, new: Outline, old: _Stored | None) -> None:
        offer = _Offer(new.reference, new.digest, posting.withdrawn)
        rewrite = old is None or _supersedes(new, old)
        if rewrite:
            self._rows.append(storing.job_row(id, posting, new, sample=self._sample))
            self._terms[id] = posting_terms(posting)
        if old is None or rewrite or offer != old.offer:
            self.offers[id] = offer
        if old is None:
            self._outcome.added += 1
            return
        self._numbers[id] = old.number
        was = old.outline
        if rewrite and (was.title, was.text_digest) != (new.title, new.text_digest):
            self._to_rescore.append(id)
        if old.removed:
            self._outcome.added += 1
        elif rewrite or old.withdrawn != (posting.withdrawn and not old.offered_elsewhere):
            self._outcome.updated += 1
        else:
            self._outcome.unchanged += 1

    def write(self, connection: Connection) -> None:
        numbers = self._numbers
        if self._rows:
            numbers |= storing.put_jobs(connection, self._rows)
            index.put(connection, {numbers[id]: terms for id, terms in self._terms.items()})
            connection.execute(delete(scores).where(scores.c.job.in_(self._to_rescore)))
        offers = [
            {"source": self._source, "number": numbers[id], **offer._asdict()}
            for id, offer in self.offers.items()
        ]
        storing.put(connection, source_jobs, ["source", "number"], offers)
        if membership.settle_states(connection, list(numbers.values())) or self._rows:
            start_edition(connection)


def _supersedes(new: Outline, old: _Stored) -> bool:
    """Of two sources' versions, the one that changed last is shown, unless it has no text."""
    if new.digest == old.outline.digest:
        return old.removed
    if not old.offered_elsewhere:
        return True
    changed = old.offer is None or old.offer.digest != new.digest
    return changed and bool(new.text_digest or not old.outline.text_digest)
