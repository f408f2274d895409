"""Finding which stored job a posting is a new version of, if any.

A reference alone proves little, since unrelated files all count 1, 2, 3, and many files have none.
So postings are compared by title, employer, text and link as well. A wrong match overwrites a job
and hands its votes to another, while a missed one only lists it twice: in doubt, a job is new.
"""

import hashlib
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple, Self

from shortlist.server.catalogue.jobs import SAFE_ID
from shortlist.server.catalogue.terms import fold, terms
from shortlist.server.catalogue.versions import filled
from shortlist.server.postings.posting import Posting

# Lookalikes compared with one posting, so that a file full of them takes linear time.
CANDIDATES = 10

_TEXTS = ("description", "qualifications", "preferred")
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|gh_src|lever-source|source|src)=[^&#]*&?")


class Outline(NamedTuple):
    """Enough of a posting to recognise it by, named as in the jobs table."""

    reference: str
    title: str
    employer: str
    location: str
    url: str
    text_digest: str
    digest: str

    @classmethod
    def of(cls, posting: Posting) -> Self:
        texts = [getattr(posting, name) for name in _TEXTS]
        text_digest = _digest(*texts) if any(texts) else ""
        rest = [item for item in filled(posting).items() if item[0] not in _TEXTS]
        return cls(
            posting.reference,
            posting.title,
            posting.employer,
            posting.location,
            posting.url,
            text_digest,
            _digest(text_digest, *rest),
        )

    @property
    def name_key(self) -> str:
        return _digest(fold(self.title), fold(self.employer))


class Repeats:
    """The jobs that one file has given so far."""

    def __init__(self) -> None:
        self._seen: dict[Hashable, list[Outline]] = defaultdict(list)
        self._listings: dict[Hashable, Outline] = {}

    def is_new(self, outline: Outline) -> bool:
        """Note the posting, unless it repeats one. A merged file may use a reference twice."""
        earlier = self._seen[outline.reference or outline.digest]
        if any(
            fold(outline.employer) == fold(other.employer) or _agreement(outline, other) > 1
            for other in earlier[-CANDIDATES:]
        ):
            return False
        if listing := _listing(outline):
            first = self._listings.setdefault(listing, outline)
            if _from_different_boards(outline, first):
                return False
        earlier.append(outline)
        return True


class _Pairing:
    """Postings paired with stored jobs, by one key after another. No job is named twice."""

    def __init__(self, postings: Sequence[Outline], stored: dict[str, Outline]) -> None:
        self.ids: list[str | None] = [None] * len(postings)
        self._unpaired = dict(enumerate(postings))
        self._unclaimed = dict(stored)

    def by(
        self,
        key: Callable[[Outline], Hashable],
        same: Callable[[Outline, Outline], bool] = lambda *_: True,
    ) -> None:
        if not self._unpaired or not self._unclaimed:
            return
        groups: dict[Hashable, dict[str, Outline]] = defaultdict(dict)
        for id, job in self._unclaimed.items():
            if value := key(job):
                groups[value][id] = job
        for position, posting in list(self._unpaired.items()):
            group = groups.get(key(posting), {})
            for id, job in islice(group.items(), CANDIDATES):
                if same(posting, job):
                    self.ids[position] = id
                    del group[id], self._unclaimed[id], self._unpaired[position]
                    break


def recognise(postings: Sequence[Outline], stored: dict[str, Outline]) -> list[str | None]:
    """For each posting, the id of the job that it is, among those of its own source."""
    pair = _Pairing(postings, stored)
    pair.by(lambda job: job.digest)
    pair.by(lambda job: job.reference, lambda new, old: _agreement(new, old) > 1)
    familiar = _is_familiar(postings, stored.values())
    pair.by(lambda job: job.reference, _revised if familiar else _corrected)

    pair.by(_listing, _from_different_boards)
    pair.by(lambda job: job.url and (job.url, job.title, job.location), _same_unreferenced)
    pair.by(lambda job: job.text_digest and (job.text_digest, job.location), _same_unreferenced)
    pair.by(lambda job: job.url, _same_unreferenced)
    pair.by(lambda job: (job.title, job.employer, job.location), _same_unreferenced)
    pair.by(_without_accents, _same_unreferenced)
    return pair.ids


def recognise_elsewhere(
    postings: Sequence[Outline], stored: dict[str, Outline]
) -> list[str | None]:
    """The same among other sources' jobs.

    Each source numbers jobs in its own way, so one reference proves less here, and two prove
    nothing. Only a job with the same `name_key`, reference or link can be recognised.
    """

    def names(job: Outline) -> Hashable:
        return fold(job.title), fold(job.employer), fold(job.location.partition(",")[0])

    def same_employer(new: Outline, old: Outline) -> bool:
        return bool(new.employer) and _alike(new.employer, old.employer)

    pair = _Pairing(postings, stored)
    pair.by(lambda job: job.digest)
    pair.by(_listing)
    pair.by(lambda job: job.reference and (job.reference, fold(job.title)), same_employer)
    pair.by(lambda job: job.reference, _corrected)
    pair.by(lambda job: job.url and (job.url, job.title, job.location), _same_text_or_reference)
    pair.by(lambda job: job.text_digest and (job.text_digest, names(job)))
    pair.by(lambda job: job.employer and names(job), _same_unreferenced)
    return pair.ids


def possible_ids(outline: Outline) -> list[str]:
    """The reference if it is safe, and an id made from the posting."""
    made = _digest(outline.digest)[:12]
    return [outline.reference, made] if SAFE_ID.fullmatch(outline.reference) else [made]


def new_id(outline: Outline, taken: Container[str]) -> str:
    return next((id for id in possible_ids(outline) if id not in taken), secrets.token_hex(8))


def _listing(job: Outline) -> Hashable:
    """What two boards have in common when they list one job, each under an id of its own.

    It takes a link to that very job, not to a page of careers, so the link must hold a number.
    """
    _, _, page = job.url.partition("//")[2].partition("/")
    page = _TRACKING.sub("", page).rstrip("/?&")
    if not job.employer or not re.search(r"\d", page):
        return None
    host, city = job.url.split("/")[2], job.location.partition(",")[0]
    return _digest(host, page, fold(job.title), fold(job.employer), fold(city))


def _from_different_boards(one: Outline, other: Outline) -> bool:
    """Told by the form of their references. Two references from one board are two jobs."""

    def form(reference: str) -> Hashable:
        prefix = re.match(r"[A-Za-z]{1,6}[-_]", reference)
        return bool(reference), reference.isdigit(), prefix and prefix[0]

    return form(one.reference) != form(other.reference)


def _without_accents(job: Outline) -> Hashable:
    """A key that survives the correction of a file's encoding, in places with Latin names."""
    names = (job.title, job.employer, job.location)
    return re.search("[A-Za-z]", job.location) and "\0".join(names).encode("ascii", "replace")


def _is_familiar(postings: Iterable[Outline], stored: Iterable[Outline]) -> bool:
    """Whether the file's references mostly lead to the same jobs, and so can be trusted."""
    namesakes = defaultdict(list)
    for job in stored:
        namesakes[job.reference].append(job)
    shared = [new for new in postings if new.reference and new.reference in namesakes]

    def agrees(new: Outline, old: Outline) -> bool:
        if new.text_digest or old.text_digest:
            return _agreement(new, old) > 1
        # Bare rows offer less to go by.
        return _alike(new.title, old.title) or (len(shared) == 1 and _agreement(new, old) > 0)

    agreeing = sum(
        any(agrees(new, old) for old in namesakes[new.reference][-CANDIDATES:]) for new in shared
    )
    digests = {job.digest for jobs in namesakes.values() for job in jobs}
    breaks_a_tie = any(new.digest in digests for new in shared)
    return 2 * agreeing + breaks_a_tie > len(shared)


def _agreement(new: Outline, old: Outline) -> int:
    """How many of title, employer, text and link point to one job."""
    title = _alike(new.title, old.title)
    employer = _alike(new.employer, old.employer) if new.employer or old.employer else title
    return title + employer + _same(new.text_digest, old.text_digest) + _same(new.url, old.url)


def _revised(new: Outline, old: Outline) -> bool:
    """In a familiar file, anything in common will do."""
    return _agreement(new, old) > 0 or new.employer == old.employer


def _corrected(new: Outline, old: Outline) -> bool:
    """In any other, it takes the same employer and a reference too long to be a row number."""
    return _same(new.employer, old.employer) and bool(re.search(r"[1-9]\w{4}", new.reference))


def _same_unreferenced(new: Outline, old: Outline) -> bool:
    # A stored reference may be JSON-LD's `@id`, which names a part of a page and not a job.
    if new.reference and old.reference and not old.reference.startswith(("#", "http")):
        return False
    same_text = _same(new.text_digest, old.text_digest)
    if new.url and old.url and new.url != old.url:
        return same_text and new.title == old.title
    return (same_text and _same(new.url, old.url)) or (
        _alike(new.title, old.title) and _agreement(new, old) > 1
    )


def _same_text_or_reference(new: Outline, old: Outline) -> bool:
    return _same(new.text_digest, old.text_digest) or _same(new.reference, old.reference)


def _same(one: str, other: str) -> bool:
    return bool(one) and one == other


def _alike(one: str, other: str) -> bool:
    """Whether two names differ only by added words or a typo."""
    if one == other:
        return True
    fewer, more = sorted((set(terms(one)), set(terms(other))), key=len)
    if fewer and fewer <= more:
        return True
    return SequenceMatcher(None, fold(one)[:200], fold(other)[:200]).ratio() >= 0.8


def _digest(*values: object) -> str:
    return hashlib.sha256("\0".join(map(str, values)).encode()).hexdigest()[:24]
