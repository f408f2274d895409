"""Closed jobs go, unless somebody would miss them."""

import time
from dataclasses import replace
from datetime import date
from uuid import uuid4

import pytest
from sqlalchemy import func, select, update

from shortlist.server.catalogue import retention
from shortlist.server.catalogue.importing import Outcome, import_postings
from shortlist.server.postings.posting import Posting
from shortlist.server.storage import tables

NURSE = Posting(reference="n", title="Nurse", employer="Elm Clinic", description="Care for people.")
BAKER = Posting(reference="b", title="Baker", employer="Rye & Co", description="Bake at dawn.")


@pytest.fixture
def load(site):
    return lambda *jobs: import_postings(site.database, enumerate(jobs), source="a", replace=True)


@pytest.fixture
def expire(database):
    def expire(days):
        with database.write() as connection:
            connection.execute(update(tables.jobs).values(updated=time.time() - days * 86400))
        return retention.delete_expired(database)

    return expire


@pytest.fixture
def report(client):
    def report(kind, **data):
        sent = {"id": str(uuid4()), "owner": client.get("/api/me").json()["id"], "at": 1}
        reply = client.post("/api/reports", json={"reports": [sent | {"kind": kind, "data": data}]})
        assert reply.json()["results"][0]["status"] == "stored"

    return report


def titles(client, path="/api/search"):
    return [job["title"] for job in client.get(path).json()["jobs"]]


def test_a_closed_job_goes_from_every_table_after_thirty_days(database, client, load, expire):
    load(NURSE, BAKER)
    load(BAKER)
    assert (expire(29), titles(client)) == (0, ["Baker", "Nurse"])
    expire(31)
    assert titles(client) == ["Baker"]
    with database.read() as connection:
        for table in (tables.jobs, tables.job_texts, tables.job_terms, tables.source_jobs):
            assert connection.scalar(select(func.count()).select_from(table)) == 1


@pytest.mark.parametrize(("address", "left"), [("", []), ("https://example.org/a.csv", ["Nurse"])])
def test_a_job_past_its_date_goes_unless_a_followed_source_still_gives_it(
    database, client, load, expire, address, left
):
    load(replace(NURSE, closes=date(2020, 1, 1)))
    with database.write() as connection:
        connection.execute(update(tables.sources).values(address=address))
    expire(31)
    assert titles(client) == left


@pytest.mark.parametrize(
    ("kind", "data"),
    [("vote", {"choice": "maybe"}), ("stage", {"stage": "rejected"}), ("note", {"text": "Ring"})],
)
def test_a_job_that_someone_kept_stays_whole(client, load, expire, report, kind, data):
    load(NURSE, BAKER)
    report(kind, job="n", **data)
    load(BAKER)
    expire(400)
    assert client.get("/api/jobs/n").json()["description"] == NURSE.description


def test_a_repost_of_a_refused_job_is_not_dealt(client, load, expire, report):
    load(NURSE, BAKER)
    report("vote", job="n", choice="no")
    load(BAKER)
    expire(31)
    assert (expire(31), titles(client)) == (0, ["Baker"])
    assert client.get("/api/jobs/n").json()["description"] == ""
    assert load(BAKER, replace(NURSE, reference="n2")) == Outcome(added=1, unchanged=1)
    assert titles(client, "/api/carousel") == ["Baker"]


def test_the_index_gives_back_the_room_of_jobs_that_have_gone(database, client, load, expire):
    if database.postgres_url:
        pytest.skip("PostgreSQL vacuums its own index")

    def size_after(turn):
        texts = (" ".join(f"w{turn}x{n}y{word}" for word in range(100)) for n in range(20))
        load(*(replace(NURSE, reference=text[:9], description=text) for text in texts))
        expire(31)
        with database.read() as connection:
            return connection.exec_driver_sql(
                "SELECT sum(length(block)) FROM job_index_data"
            ).scalar()

    sizes = [size_after(turn) for turn in range(6)]
    assert max(sizes) < 1.3 * min(sizes)
    assert titles(client, "/api/search?q=w5x7y7") == ["Nurse"]
