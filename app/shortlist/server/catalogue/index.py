"""The full-text index over `job_terms`: FTS5 on SQLite, GIN on PostgreSQL.

The index only says which jobs have a term. Terms are made in `terms` and weighed in `ranking`, so
both databases find the same jobs in the same order.
"""

import json
from collections.abc import Collection, Mapping
from functools import cache

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    Subquery,
    bindparam,
    column,
    delete,
    insert,
    select,
    text,
)

from shortlist.server.storage.tables import job_terms, jobs

_HAVING_ALL = {
    "sqlite": "SELECT rowid AS number FROM job_index WHERE job_index MATCH :required",
    # The subquery hides how common the terms are, so that the planner keeps to the index.
    "postgresql": """
        SELECT number FROM job_terms
        WHERE split_terms(terms) @> (SELECT string_to_array(:required, ' '))
    """,
}
_HAVING_ANY = {
    "sqlite": """
        SELECT job_index.rowid AS number, sum(term.value) AS weight
        FROM json_each(:weights) AS term CROSS JOIN job_index
        WHERE job_index MATCH '"' || term.key || '"'
        GROUP BY 1
    """,
    "postgresql": """
        SELECT number, sum(CAST(term.value AS integer)) AS weight
        FROM json_each_text(CAST(:weights AS json)) AS term, LATERAL (
            SELECT number FROM job_terms WHERE split_terms(terms) @> ARRAY[term.key] OFFSET 0
        ) AS holders
        GROUP BY 1
    """,
}
_NUMBERS = bindparam("numbers", type_=Integer, expanding=True)
_FTS_ADD = text(
    "INSERT INTO job_index (rowid, terms)"
    " SELECT number, terms FROM job_terms WHERE number IN :numbers"
).bindparams(_NUMBERS)
_FTS_REMOVE = text(
    "INSERT INTO job_index (job_index, rowid, terms)"
    " SELECT 'delete', number, terms FROM job_terms WHERE number IN :numbers"
).bindparams(_NUMBERS)


@cache
def having_all(dialect: str) -> Subquery:
    """The `number` of each job with every term. Execute it with `required()`."""
    return text(_HAVING_ALL[dialect]).columns(column("number", Integer)).subquery("matches")


@cache
def has_all(dialect: str) -> ColumnElement[bool]:
    """Whether a row of `jobs` has every term. Execute it with `required()`."""
    among = jobs.c.number.in_(select(having_all(dialect)))
    # IS TRUE makes PostgreSQL hash the matches. As a join, it may loop over them for every job.
    return among if dialect == "sqlite" else among.is_(True)


def required(dialect: str, terms: Collection[str]) -> dict[str, str]:
    return {"required": " ".join(f'"{term}"' if dialect == "sqlite" else term for term in terms)}


@cache
def having_any(dialect: str) -> Subquery:
    """The `number` and total `weight` of each job with any term. Execute it with `weighed()`."""
    columns = column("number", Integer), column("weight", Integer)
    return text(_HAVING_ANY[dialect]).columns(*columns).subquery("hits")


def weighed(weights: Mapping[str, int]) -> dict[str, str]:
    return {"weights": json.dumps(weights, ensure_ascii=False)}


def put(connection: Connection, terms: Mapping[int, str]) -> None:
    """Set the terms of the jobs with these numbers."""
    remove(connection, terms)
    connection.execute(insert(job_terms), [{"number": n, "terms": t} for n, t in terms.items()])
    if connection.dialect.name == "sqlite":
        connection.execute(_FTS_ADD, {"numbers": list(terms)})


def remove(connection: Connection, numbers: Collection[int]) -> None:
    if connection.dialect.name == "sqlite":
        connection.execute(_FTS_REMOVE, {"numbers": list(numbers)})
    connection.execute(delete(job_terms).where(job_terms.c.number.in_(list(numbers))))


def settle(connection: Connection) -> None:
    """After many writes, spare PostgreSQL slow searches until its next vacuum."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SELECT gin_clean_pending_list('job_index')")
        connection.exec_driver_sql("ANALYZE jobs")
