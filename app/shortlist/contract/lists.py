"""Lists of jobs: a search's results, the Carousel's cards and the shortlist."""

from typing import Literal

from typing_extensions import TypedDict

from shortlist.contract.jobs import Card

Sort = Literal["relevance", "match", "newest", "pay", "closing"]


class Cards(TypedDict):
    jobs: list[Card]


class Progress(TypedDict):
    """How many of the jobs to be ranked the workers have read."""

    done: int
    total: int


class RankingState(TypedDict):
    """Until `ranked`, a list has the best order so far, and is worth asking for again.

    If `ranking_failed`, the model is out of order, and jobs are ordered by their words alone.
    """

    ranked: bool
    preparing: Progress | None
    ranking_failed: bool


class QueryChange(TypedDict):
    """One way in which a search differs from what was typed."""

    kind: Literal["spelling", "other_names", "shortened"]
    typed: str
    used: list[str]


class SearchResults(RankingState):
    """One page of the `total`, in the order that `sort` names.

    With `no_blockers`, `unchecked` jobs of the total are beyond this page and may yet have some.
    `cause` says why there are none, and `unfiltered` is how many the words alone find.
    """

    total: int
    jobs: list[Card]
    sort: Sort
    unchecked: int
    changes: list[QueryChange]
    cause: Literal["catalogue", "words", "filters", "blockers"] | None
    unfiltered: int
    samples_only: bool


class Suggestions(TypedDict):
    """The commonest values, for the filters to offer."""

    employers: list[str]
    locations: list[str]


class CarouselCard(Card):
    """`highlights` are the job's first requirements."""

    highlights: list[str]


class CarouselCards(RankingState):
    jobs: list[CarouselCard]
