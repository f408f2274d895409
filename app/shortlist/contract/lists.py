"""Lists of jobs: a search's results, the Carousel's cards and the shortlist."""

from typing_extensions import TypedDict

from shortlist.contract.jobs import Card


class Cards(TypedDict):
    jobs: list[Card]


class SearchResults(TypedDict):
    """One page of the `total`."""

    total: int
    jobs: list[Card]


class Suggestions(TypedDict):
    """The commonest values, for the filters to offer."""

    employers: list[str]
    locations: list[str]


class CarouselCard(Card):
    """`highlights` are the job's first requirements."""

    highlights: list[str]


class CarouselCards(TypedDict):
    jobs: list[CarouselCard]
