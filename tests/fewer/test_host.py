"""What every request and reply has in common."""

import pytest

from fewer import Request, Response
from fewer.testing import FakeBrowser

SECRET = {"Authorization": "Bearer 1"}


def sent(request, base_url="", headers=SECRET):
    browser = FakeBrowser()
    browser.open(base_url, headers=headers).send(request, print)
    return browser.exchanges[0]


@pytest.mark.parametrize(
    ("base_url", "url", "trusted"),
    [
        ("", "/a", True),
        ("", "a.json", True),
        ("", "https://app.example/a", True),
        ("", "//other.example/a", False),
        ("", "https://app.example.other.example/a", False),
        ("", "https://app.example:8443/a", False),
        ("https://api.example/v1", "/a", True),
        ("https://api.example/v1", "https://api.example/v2/a", True),
        ("https://api.example/v1", "http://api.example/v1/a", False),
        ("https://api.example/v1", "a.json", False),
    ],
)
def test_the_hosts_headers_go_only_to_the_apis_origin(base_url, url, trusted):
    assert sent(Request("GET", url), base_url).request.headers == (SECRET if trusted else {})


def test_a_requests_own_header_wins_in_any_case():
    own = {"authorization": "Bearer 2"}
    assert sent(Request("GET", "/a", headers=own)).request.headers == own


def test_a_request_is_recorded_as_it_was_sent():
    request = Request("PUT", "/a", {"n": [1]}, {"If-Match": "x"}, timeout=5)
    exchange = sent(request, "https://api.example/v1")
    request.body["n"].append(2)
    request.headers["If-Match"] = "y"
    assert (exchange.url, exchange.request.timeout) == ("https://api.example/v1/a", 5)
    assert exchange.request.body == {"n": [1]}
    assert exchange.request.headers == SECRET | {"If-Match": "x"}


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("Fri, 15 Jan 2027 08:00:20 GMT", 20),
        ("Friday, 15-Jan-27 08:00:20 GMT", 20),
        ("Fri Jan 15 08:00:20 2027", 20),
        ("Sunday, 06-Nov-94 08:49:37 GMT", 0),
        ("Mon Feb  1 08:00:00 2027", 3600),
        ("²", 0),
        pytest.param("9" * 5000, 3600, id="endless"),
    ],
)
def test_retry_after_is_read_in_each_of_its_forms(value, seconds):
    assert Response(503, None, {"Retry-After": value}).retry_after(1_800_000_000_000) == seconds


def test_the_last_interceptor_added_sees_a_request_first():
    def appending(text):
        return lambda request, on_reply, send: send(Request("GET", request.url + text), on_reply)

    browser, replies = FakeBrowser(lambda request: Response(200, request.url)), []
    tab = browser.open()
    tab.intercept(appending("a"))
    tab.intercept(appending("b"))
    tab.send(Request("GET", "/"), replies.append)
    browser.clock.advance()
    assert [reply.body for reply in replies] == ["/ba"]
