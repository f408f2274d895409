"""Replies that are the same for everyone are kept, and never outlast what they were made from."""

from dataclasses import replace
from datetime import date, timedelta

import pytest
from sqlalchemy import event

from shortlist.screens.screen import reads_of
from shortlist.server import presence
from shortlist.server.api import cards
from shortlist.server.api import jobs as job_routes
from shortlist.server.catalogue.importing import import_postings
from shortlist.server.postings.posting import Posting
from tests.server.calls import batch, send, vote

NURSE = Posting(reference="n", title="Nurse", employer="Elm Clinic", description="Care for people.")


@pytest.fixture
def load(site):
    return lambda *jobs: import_postings(site.database, enumerate(jobs), source="a", replace=True)


def page(client, job):
    reads = reads_of(job)
    replies = batch(client, *reads.values()).json()["responses"]
    return {
        name: reply["body"] if reply["status"] == 200 else reply["status"]
        for name, reply in zip(reads, replies, strict=True)
    }


def test_a_second_visitor_costs_fewer_queries_and_sees_no_choice_of_the_first(
    database, new_client, load
):
    load(NURSE)
    first, second, statements = new_client(), new_client(), []
    send(first, vote(first, "n", "yes"))
    second.get("/api/search")
    event.listen(database.engine, "before_cursor_execute", lambda *call: statements.append(call))
    theirs, cost = page(first, "n"), len(statements)
    ours = page(second, "n")
    assert len(statements) - cost < cost - 4
    assert (theirs["vote"]["choices"]["vote"]["value"], ours["vote"]["choices"]) == ("yes", {})
    assert ours["posting"] == theirs["posting"]


def test_a_change_to_the_job_or_to_another_shows_at_once(client, load):
    load(NURSE)
    assert page(client, "n")["employer"]["jobs"] == 1
    load(replace(NURSE, description="Care for children."))
    assert page(client, "n")["posting"]["description"] == "Care for children."
    load(replace(NURSE, description="Care for children."), replace(NURSE, reference="m"))
    assert page(client, "n")["employer"]["jobs"] == 2


def test_a_job_that_changes_during_a_batch_is_not_kept_as_it_was(client, load, monkeypatch):
    def change_first(connection, state=job_routes._state):
        load(replace(NURSE, location="Leeds"))
        return state(connection)

    load(NURSE)
    monkeypatch.setattr(job_routes, "_state", change_first)
    batch(client, "/api/jobs/n/vote", "/api/jobs/n")
    assert page(client, "n")["posting"]["location"] == "Leeds"


def test_a_desk_that_opens_shows_at_once(database, client, load):
    load(NURSE)
    assert not page(client, "n")["posting"]["online"]
    presence.keep_online(database, "elm clinic")
    assert page(client, "n")["posting"]["online"]


def test_a_job_closes_at_the_end_of_its_last_day(client, load, monkeypatch):
    class Tomorrow(date):
        today = staticmethod(lambda: date.today() + timedelta(1))

    load(replace(NURSE, closes=date.today()))
    assert not page(client, "n")["posting"]["closed"]
    for module in (cards, job_routes):
        monkeypatch.setattr(module, "date", Tomorrow)
    assert page(client, "n")["posting"]["closed"]


def test_a_pasted_job_stays_private(new_client):
    owner, other = new_client(), new_client()
    job = owner.post("/api/pasted", json={"text": "Ward Nurse\nLook after a ward."}).json()["id"]
    assert page(owner, job)["posting"]["title"] == "Ward Nurse"
    assert set(page(other, job).values()) == {404}
