"""Saved searches, and the jobs that are new to a visitor."""

from typing import Annotated

from pydantic import Field, StrictBool
from typing_extensions import TypedDict

from shortlist.contract.limits import MAX_SAVED_QUERY_CHARACTERS

# A search's words and filters, as they stand in its address: `q=nurse&remote=1`.
QueryString = Annotated[str, Field(max_length=MAX_SAVED_QUERY_CHARACTERS, pattern="^[!-~]*$")]
# When a job was first seen, as a search's `after` takes it. It is text, so that no digit is lost.
Arrival = Annotated[str, Field(pattern=r"^[0-9]{1,12}(\.[0-9]{1,20})?$")]


class SearchData(TypedDict):
    """Jobs that come after `after` are new to the search."""

    query: Annotated[QueryString, Field(min_length=1)]
    saved: StrictBool
    after: Arrival


class SeenData(TypedDict):
    """The visitor has looked at a saved search's new jobs or, with no `query`, at all of them."""

    query: QueryString
    until: Arrival


class NewJobs(TypedDict):
    """`count` open jobs that match `query` have come since `after`."""

    query: str
    after: str
    count: int


class SavedSearches(TypedDict):
    """`everything` counts all new jobs, and `latest` is when the last job came.

    `at` is that of the newest report that this takes account of, or 0.
    """

    searches: list[NewJobs]
    everything: NewJobs
    latest: str
    at: int
