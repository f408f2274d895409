"""A listing that has had changes applied is the listing that a new process would read."""

import random
from datetime import date, timedelta

import numpy as np
import pytest
from sqlalchemy import event

from shortlist.server.catalogue import changes, membership
from shortlist.server.catalogue.importing import import_postings
from shortlist.server.catalogue.listing import Listing, current_listing
from shortlist.server.postings.posting import Posting
from tests.server.calls import send, vote


def posting(number, rng):
    return Posting(
        reference=f"job-{number:05}",
        title=f"Fitter {number}",
        employer="Ironworks",
        location=rng.choice(["Leeds", "York"]),
        description=f"Fit part {number}.",
        posted=rng.choice([None, date(2026, 1, 1) + timedelta(rng.randrange(3))]),
    )


def rows_of(listing):
    places = [listing.locations[index] for index in range(listing.size)]
    return list(zip(listing.numbers, listing.posted, listing.withdrawn, places, strict=True))


@pytest.mark.parametrize("kept", [changes.KEPT, 1])
def test_changes_give_the_same_listing_as_reading_everything(database, monkeypatch, kept):
    monkeypatch.setattr(changes, "KEPT", kept)
    rng = random.Random(1)
    for _ in range(25):
        source = rng.choice("ab")
        postings = [posting(number, rng) for number in rng.sample(range(20), rng.randrange(1, 9))]
        import_postings(database, enumerate(postings), source=source, replace=True)
        if rng.random() < 0.2:
            with membership.sole_writer(database) as writer:
                with database.read() as connection:
                    number = membership.source_number(connection, source)
                membership.remove_source(writer, number)
        with database.read() as connection:
            assert rows_of(current_listing(connection)) == rows_of(Listing(connection))


def test_a_listing_in_use_does_not_change(database):
    rng = random.Random(1)
    import_postings(database, enumerate(posting(n, rng) for n in range(5)))
    with database.read() as connection:
        listing = current_listing(connection)
    before = rows_of(listing)
    import_postings(database, enumerate(posting(n, rng) for n in range(3, 9)), replace=True)
    with database.read() as connection:
        assert current_listing(connection).size == 9
    assert rows_of(listing) == before
    assert not listing.mask(np.array([9, 10**6])).any()


@pytest.fixture
def steps(database, database_url):
    """Gives the steps of SQLite's virtual machine since it was last called."""
    if database_url:
        pytest.skip("it counts the steps of SQLite's virtual machine")
    taken = []

    def watch(raw, *_):
        raw.set_progress_handler(lambda: taken.append(1), 1)

    def count():
        so_far, taken[:] = len(taken), []
        return so_far

    event.listen(database.engine, "checkout", watch)
    return count


def test_a_refresh_and_the_next_listing_read_no_more_among_many_jobs(database, steps):
    def cost(new_job):
        with database.read() as connection:
            current_listing(connection)
        steps()
        board = [posting(n, random.Random(n)) for n in (*range(10), new_job)]
        import_postings(database, enumerate(board), source="board", replace=True)
        with database.read() as connection:
            current_listing(connection)
        return steps()

    cost(10)
    few, rng = cost(11), random.Random(1)
    import_postings(database, enumerate(posting(n, rng) for n in range(100, 1100)))
    assert cost(12) < few + 1000  # Reading a row takes several steps.


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/?q=cook",
        "/carousel",
        "/shortlist",
        "/jobs/cook-0",
        "/api/scores?ids=" + ",".join(f"cook-{n}" for n in range(20)),
    ],
    ids=lambda path: path[:12],
)
def test_a_page_reads_no_more_among_many_prepared_jobs(database, client, worker, steps, path):
    def cost():
        client.get("/api/search")
        worker.drain()
        client.get("/api/search")
        steps()
        assert client.get(path).status_code == 200
        return steps()

    cooks = [Posting(reference=f"cook-{n}", title="Cook", employer=f"Inn {n}") for n in range(30)]
    import_postings(database, enumerate(cooks))
    send(client, *(vote(client, f"cook-{n}", "yes") for n in range(10)))
    few = cost()
    vets = (Posting(reference=f"vet-{n}", title="Vet", employer=f"Farm {n}") for n in range(600))
    import_postings(database, enumerate(vets))
    assert cost() < few + 600


def test_records_in_use_do_not_grow(site, database, worker):
    with database.read() as connection:
        _, before = current_listing(connection).records
    worker.drain()
    with database.read() as connection:
        _, after = current_listing(connection).records
    assert (len(before.records), len(after.records)) == (0, 100)
    assert before.identity is after.identity
