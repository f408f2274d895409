"""The full-text index over `job_terms`: FTS5 on SQLite, GIN on PostgreSQL.

The index only says which jobs have a phrase. Terms are made in `terms`, combined in `search` and
weighed in `ranking`, so both databases find the same jobs in the same order.
"""

import json
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Integer, bindparam, delete, insert, text

from shortlist.server.catalogue.terms import Phrase
from shortlist.server.storage.tables import job_terms

Numbers = NDArray[np.int64]

# Numbers come as one string a phrase, which is read many times faster than a row for each.
_HOLDERS = {
    "sqlite": text("""
        SELECT (
            SELECT group_concat(rowid) FROM job_index
            WHERE job_index MATCH '"' || phrase.value || '"'
        )
        FROM json_each(:phrases) AS phrase ORDER BY phrase.key
    """),
    # GIN knows no positions, so it holds each term, and each pair of neighbours but those with a
    # very common word. For any other phrase, the text is read of the jobs that have all its parts.
    "postgresql": text("""
        SELECT (
            SELECT string_agg(CAST(number AS text), ',') FROM job_terms
            WHERE terms_and_pairs(terms) COLLATE "C" @> (SELECT terms_and_pairs(phrase))
            AND (
                (SELECT phrase = ANY (terms_and_pairs(phrase)))
                OR strpos(' ' || terms || ' ', ' ' || phrase || ' ') > 0
            )
        )
        FROM json_array_elements_text(CAST(:phrases AS json)) WITH ORDINALITY AS p(phrase, place)
        ORDER BY place
    """),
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


def holders(connection: Connection, phrases: Iterable[Phrase]) -> dict[Phrase, Numbers]:
    """For each phrase, the numbers of the jobs that have it."""
    wanted = list(dict.fromkeys(phrases))
    if not wanted:
        return {}
    values = {"phrases": json.dumps([" ".join(phrase) for phrase in wanted], ensure_ascii=False)}
    found = connection.scalars(_HOLDERS[connection.dialect.name], values)
    return dict(zip(wanted, map(split_numbers, found), strict=True))


def split_numbers(joined: str | None) -> Numbers:
    return np.fromstring(joined or "", dtype=np.int64, sep=",")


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
