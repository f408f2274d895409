"""Whose request it is: lost cookies, replaced keys and HTTPS."""

import pytest

from tests.server.calls import A, B, problem, send, vote


def recover(client, key):
    return client.post("/api/recover", json={"key": key})


def new_key(client):
    return client.post("/api/me/key").json()["key"]


def test_a_deletion_without_a_cookie_does_not_claim_success(client):
    assert "nothing has been changed" in problem(client.delete("/api/me"), 409)


def test_a_request_that_names_its_visitor_is_made_as_nobody_else(client, new_client):
    named = {"Shortlist-Visitor": client.get("/api/session").json()["id"]}
    cookieless, other = new_client(), new_client()
    other.get("/api/session")
    for stranger in (cookieless, other):
        refusal = stranger.put("/api/profile", json={"resume": "Welder"}, headers=named)
        problem(refusal, 409)
        assert "set-cookie" not in refusal.headers
    assert client.put("/api/profile", json={"resume": "Welder"}, headers=named).is_success


def test_replacing_the_key_shuts_out_whoever_used_the_old_one(client, new_client):
    send(client, vote(client, A, "yes"))
    for _ in range(2):
        leaked, other = client.get("/api/session").json()["key"], new_client()
        recover(other, leaked)
        late, their_next = vote(other, B, "no"), new_key(other)

        key = new_key(client)
        assert recover(client, key).json()["key"] == key

        assert send(other, late) == ["retry"]
        assert other.get("/api/me").json()["votes"] == {}
        for old in (leaked, their_next):
            assert "replaced" in problem(recover(other, old), 409)
        assert client.get("/api/me").json()["votes"] == {A: "yes"}


def test_a_lost_reply_to_a_replacement_locks_nobody_out(client, new_client):
    client.put("/api/profile", json={"resume": "Welder"})
    key = new_key(client)
    assert client.get("/api/profile").json()["resume"] == "Welder"
    recover(new_client(), key)
    assert recover(client, key).json()["has_resume"]
    client.put("/api/profile", json={"resume": "Baker"})
    assert client.get("/api/session").json()["key"] == key


def test_a_save_does_not_replace_a_resume_that_it_has_not_seen(client):
    seen = {"replaces": client.get("/api/session").json().get("resume_key", "")}
    for _ in range(2):  # The same save may be sent again.
        assert client.put("/api/profile", params=seen, json={"resume": "Welder"}).is_success
    problem(client.put("/api/profile", params=seen, json={"resume": "Baker"}), 412)
    problem(client.put("/api/profile/file", params=seen, content=b"Baker"), 412)
    assert client.get("/api/profile").json()["resume"] == "Welder"


SAME_ORIGIN = {"sec-fetch-site": "same-origin"}


@pytest.mark.parametrize(
    ("headers", "secure"),
    [
        ({"x-forwarded-proto": "https"}, True),
        ({"forwarded": 'for=192.0.2.1;proto="https"'}, True),
        ({"host": "192.0.2.1", "sec-fetch-site": "none"}, True),
        (SAME_ORIGIN | {"referer": "https://jobs.example.org/"}, True),
        ({"x-forwarded-proto": "http"}, False),
        ({"host": "192.0.2.1", "referer": "https://elsewhere.example/"}, False),
        ({"host": "localhost:8000", "sec-fetch-site": "none"}, False),
        ({"sec-fetch-site": "cross-site", "referer": "https://elsewhere.example/"}, False),
        (SAME_ORIGIN | {"referer": "http://127.0.0.1/"}, False),
    ],
)
def test_the_cookie_is_secure_behind_https_with_no_option(client, headers, secure):
    assert client.get("/api/me", headers=headers).headers["set-cookie"].endswith("Secure") == secure


def test_a_missing_icon_does_not_bring_back_an_earlier_cookie(client):
    assert "set-cookie" in client.get("/healthz").headers
    assert "set-cookie" not in client.get("/favicon.ico").headers
