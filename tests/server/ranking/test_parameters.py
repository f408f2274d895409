import pytest

from shortlist.server.api.search_query import Filters
from tests.server.calls import problem


@pytest.mark.parametrize(
    "typed", ["80000", "80,000", "80.000", "80 000", " $80,000 ", "80k", "£80K+", "80,000.00"]
)
def test_pay_is_read_as_people_write_it(typed):
    assert Filters.model_validate({"pay": typed}).query().min_pay == 80_000


@pytest.mark.parametrize("typed", ["17.50", "17,50", "$17.5/hr"])
def test_so_is_hourly_pay(typed):
    assert Filters.model_validate({"pay": typed, "per": "hour"}).query().min_hourly_pay == 17.5


@pytest.mark.parametrize("typed", ["lots", "-5", "nan", "1e99"])
def test_pay_that_is_no_amount_gets_an_example(client, typed):
    assert "such as 80,000" in problem(client.get("/api/search", params={"pay": typed}), 422)


def test_fields_left_empty_filter_nothing(client):
    names = "q employer location pay per days open remote type no_blockers exact after sort page"
    assert client.get("/api/search", params=dict.fromkeys(names.split(), "")).json()["total"] == 100


def test_job_types_may_be_repeated_or_listed(client):
    def found(query):
        return client.get(f"/api/search?{query}").json()["total"]

    both = found("type=part-time&type=contract")
    assert found("type=Part+time,contract") == both > found("type=contract") > 0


def test_a_reply_says_what_was_changed_and_why_nothing_was_found(client):
    def found(query):
        return client.get(f"/api/search?{query}").json()

    change = {"kind": "spelling", "typed": "acountant", "used": ["accountant"]}
    assert change in found("q=acountant")["changes"]
    assert found("q=acountant&exact=1")["cause"] == "words"
    filtered = found("q=electrician&remote=1")
    assert (filtered["cause"], filtered["unfiltered"] > 0) == ("filters", True)
    assert found("after=9999999999")["total"] == 0 < found("after=0")["total"]
