"""The full-text index over `job_terms`: FTS5 on SQLite, GIN on PostgreSQL.

The index only says which jobs have a phrase. Terms are made in `terms`, combined in `search` and
weighed in `relevance`, so both databases find the same jobs in the same order.
"""

import json
from collections.abc import Collection, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, Integer, bindparam, delete, insert, text

from shortlist.server.catalogue.terms import Phrase
from shortlist.server.storage.tables import job_terms

Numbers = NDArray[np.int64]

MOST_UNMERGED = 0.25
PAGES_AT_ONCE = 500

# Numbers come as one string a phrase, which is read many times faster than a row for each.
_POSTINGS_LISTS = {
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
_FTS_SEGMENTS = text("SELECT max(pgno) AS size FROM job_index_idx GROUP BY segid ORDER BY size")
_FTS_MERGE = text("INSERT INTO job_index (job_index, rank) VALUES ('merge', :pages)")
_ROWS_CHANGED = text("SELECT total_changes()")


def postings_lists(connection: Connection, phrases: Iterable[Phrase]) -> dict[Phrase, Numbers]:
    """For each phrase, the numbers of the jobs that have it."""
    wanted = list(dict.fromkeys(phrases))
    if not wanted:
        return {}
    values = {"phrases": json.dumps([" ".join(phrase) for phrase in wanted], ensure_ascii=False)}
    found = connection.scalars(_POSTINGS_LISTS[connection.dialect.name], values)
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


def is_fragmented(connection: Connection) -> bool:
    """Whether SQLite's index has much outside its largest segment. PostgreSQL vacuums its own.

    FTS5 records a removal in a new segment, and frees the space only once the two are merged.
    Left to itself, it merges so seldom that the index grows to several times its size.
    """
    sizes = connection.scalars(_FTS_SEGMENTS).all() if connection.dialect.name == "sqlite" else ()
    return len(sizes) > 1 and sum(sizes[:-1]) > MOST_UNMERGED * sizes[-1]


def merge(connection: Connection, *, start: bool) -> bool:
    """Take one step towards a single segment. Returns whether there was anything left to do."""
    before: int = connection.execute(_ROWS_CHANGED).scalar_one()
    connection.execute(_FTS_MERGE, {"pages": -PAGES_AT_ONCE if start else PAGES_AT_ONCE})
    return bool(connection.execute(_ROWS_CHANGED).scalar_one() > before + 1)
