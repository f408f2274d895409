"""Finding jobs for a search, and dealing them to the Carousel."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, Connection, RowMapping, false, func, select

from shortlist.server.catalogue import index, ranking
from shortlist.server.catalogue.jobs import LISTED, NEWEST_FIRST, OPEN, SAFE_ID
from shortlist.server.catalogue.terms import fold, terms
from shortlist.server.storage.tables import choices, jobs

SUGGESTIONS = 100


@dataclass(frozen=True)
class Query:
    text: str = ""
    employer: str = ""
    location: str = ""
    min_pay: float | None = None
    """A year's pay that the top of a job's range must reach."""
    since: date | None = None
    open_only: bool = False


@dataclass(frozen=True)
class Found:
    total: int
    jobs: list[RowMapping]


def find(connection: Connection, query: Query, *, offset: int = 0, limit: int = 20) -> Found:
    """One page of the jobs that match, best first; newest first where nothing else decides."""
    matching = _Matching(connection, query)
    total = matching.count()
    if offset >= total:
        return Found(total, [])
    tiers = ranking.for_search(query.text) if matching.words else []
    numbers = matching.best(tiers, min(offset + limit, total))
    return Found(total, _rows(connection, numbers[offset:]))


def deal(
    connection: Connection,
    resume: str,
    visitor: str,
    query: Query,
    *,
    exclude: Collection[str] = (),
    limit: int = 20,
) -> list[RowMapping]:
    """The next jobs that the visitor has yet to vote on, those most like the résumé first."""
    voted = select(choices.c.job).where(
        choices.c.visitor == visitor, choices.c.kind == "vote", choices.c.value.is_not(None)
    )
    matching = _Matching(
        connection,
        query,
        ~jobs.c.withdrawn,
        jobs.c.id.not_in(voted),
        jobs.c.id.not_in(list(filter(SAFE_ID.fullmatch, exclude))),
    )
    weights = ranking.for_resume(resume, ranking.vocabulary(connection))
    return _rows(connection, matching.best([weights], limit))


def suggestions(connection: Connection) -> dict[str, list[str]]:
    """The commonest employers and locations, for the filters to offer."""

    def commonest(name: ColumnElement[str]) -> list[str]:
        counted = select(name, func.count()).where(LISTED, name != "").group_by(name)
        ranked = sorted(connection.execute(counted), key=lambda row: (-row[1], row[0]))
        return [value for value, _ in ranked[:SUGGESTIONS]]

    return {"employers": commonest(jobs.c.employer), "locations": commonest(jobs.c.location)}


class _Matching:
    """The listed jobs that match a query and any further conditions."""

    def __init__(self, connection: Connection, query: Query, *further: ColumnElement[bool]) -> None:
        self.connection = connection
        self.dialect = connection.dialect.name
        self.words = set(terms(query.text))
        self.filters = [*_filters(query), *further]
        self.values: dict[str, Any] = {"today": date.today()}
        self.values |= index.required(self.dialect, self.words)
        self.conditions = [LISTED, *self.filters]
        if self.words:
            self.conditions.append(index.has_all(self.dialect))

    def count(self) -> int:
        if self.words and not self.filters:
            statement = select(func.count()).select_from(index.having_all(self.dialect))
        else:
            statement = select(func.count()).select_from(jobs).where(*self.conditions)
        return self.connection.execute(statement, self.values).scalar_one()

    def best(self, tiers: list[ranking.Weights], wanted: int) -> list[int]:
        """The first numbers: each tier's jobs by weight, and then the rest by date.

        Later tiers hold more jobs and cost more, but are seldom reached when they do.
        """
        hits = index.having_any(self.dialect)
        matches = select(jobs.c.number).where(*self.conditions).limit(wanted)
        heaviest = matches.join_from(hits, jobs, jobs.c.number == hits.c.number).order_by(
            hits.c.weight.desc(), *NEWEST_FIRST
        )
        steps = [(heaviest, index.weighed(weights)) for weights in tiers if weights]
        numbers: dict[int, None] = {}
        for statement, values in [*steps, (matches.order_by(*NEWEST_FIRST), {})]:
            if len(numbers) < wanted:
                numbers |= dict.fromkeys(self.connection.scalars(statement, self.values | values))
        return list(numbers)[:wanted]


def _filters(query: Query) -> list[ColumnElement[bool]]:
    filters: list[ColumnElement[bool]] = []
    if query.text.strip() and not any(terms(query.text)):
        filters.append(false())
    if employer := fold(query.employer):
        filters.append(jobs.c.employer_key.contains(employer, autoescape=True))
    if location := fold(query.location):
        named = jobs.c.location_key.contains(location, autoescape=True)
        filters.append(named | jobs.c.remote if location == "remote" else named)
    if query.min_pay:
        filters.append(func.coalesce(jobs.c.annual_max, jobs.c.annual_min) >= float(query.min_pay))
    if query.since:
        filters.append(jobs.c.posted >= query.since)
    if query.open_only:
        filters.append(OPEN)
    return filters


def _rows(connection: Connection, numbers: list[int]) -> list[RowMapping]:
    rows = connection.execute(select(jobs).where(jobs.c.number.in_(numbers))).mappings()
    return sorted(rows, key=lambda row: numbers.index(row["number"]))
