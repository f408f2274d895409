"""The search form and its results."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from shortlist.contract.limits import JOBS_PER_PAGE, MAX_QUERY_CHARACTERS
from shortlist.screens import cards, words
from shortlist.screens.address import Address, link
from shortlist.screens.html import Html, h
from shortlist.screens.screen import Screen

if TYPE_CHECKING:
    from fewer import Response
    from shortlist.contract.jobs import Card
    from shortlist.contract.lists import SearchResults, Suggestions
    from shortlist.screens.screen import Regions
    from shortlist.screens.state import VisitorState

FILTERS = ("employer", "location", "pay", "per", "days", "open")
MAX_PAGES = 25
PERIODS = [("", "a year"), ("hour", "an hour")]
AGES = [("", "Any time"), ("1", "Past day"), ("7", "Past week"), ("30", "Past month")]


def query_of(address: Address) -> list[tuple[str, object]]:
    """The parameters that say which jobs are wanted. The API takes the same ones."""
    query = address.pick(("q",) + FILTERS)
    return [pair for pair in query if pair[0] != "per" or "pay" in address.params]


class SearchScreen(Screen):
    name = "search"

    def __init__(self, address: Address, state: VisitorState) -> None:
        super().__init__(address, state)
        self.query = query_of(address)
        self.text = address.params.get("q", "")
        self.filtered = any(name != "q" for name, _ in self.query)
        self.suggestions: Suggestions | None = None
        try:
            self.pages = max(1, min(int(address.params.get("pages", "1")), MAX_PAGES))
        except ValueError:
            self.pages = 1

    def results(self, page: int) -> SearchResults | None:
        return cast("SearchResults | None", self.body(str(page)))

    def reads(self) -> dict[str, str]:
        return {
            str(page): link("/api/search", self.query + [("page", page > 1 and page)])
            for page in range(1, self.pages + 1)
        }

    def take(self, replies: dict[str, Response]) -> None:
        super().take(replies)
        for name in replies:
            for job in self._jobs_on(int(name)):
                self.state.add_card(job)
        self.state.result_ids = [job["id"] for job in self.jobs()]
        self.state.results_url = self.url(self.pages)

    def jobs(self) -> list[Card]:
        found, seen = [], set()  # An import between two pages can put a job on both.
        for page in range(1, self.pages + 1):
            for job in self._jobs_on(page):
                if job["id"] not in seen:
                    seen.add(job["id"])
                    found.append(job)
        return found

    def url(self, pages: int) -> str:
        return link("/", self.query + [("pages", pages > 1 and pages)])

    def heading(self) -> str:
        return self.text or "Find a job"

    def summary(self) -> str:
        total = self._total()
        if self.text:
            return f"{words.count(total, 'job')} for “{self.text}”"
        return words.count(total, "job") + (", newest first" if total > 1 else "")

    def regions(self) -> Regions:
        offered = self.suggestions
        lists = [
            _datalist("employers", offered["employers"] if offered else []),
            _datalist("locations", offered["locations"] if offered else []),
        ]
        return [("search-form", self._form()), ("suggestions", lists), ("results", self._results())]

    def _jobs_on(self, page: int) -> list[Card]:
        results = self.results(page)
        return results["jobs"] if results else []

    def _total(self) -> int:
        first = self.results(1)
        return first["total"] if first else 0

    def _form(self) -> list[Html]:
        params = self.address.params

        def field(name: str, **attributes: object) -> Html:
            return h("input", name=name, id=name, value=params.get(name, ""), **attributes)

        def select(name: str, options: list[tuple[str, str]], **attributes: object) -> Html:
            chosen = params.get(name, "")
            items = [h("option", text, value=v, selected=v == chosen) for v, text in options]
            return h("select", items, name=name, id=name, **attributes)

        def labelled(text: str, name: str, *controls: Html) -> Html:
            return h("div.field", h("label", text, for_=name), h("div.controls", controls))

        still_open = h("input", type="checkbox", name="open", value="1", checked="open" in params)
        filters = [
            labelled("Employer", "employer", field("employer", list="employers")),
            labelled("Location", "location", field("location", list="locations")),
            labelled(
                "Pay at least",
                "pay",
                field("pay", type="number", min=0, step="any"),
                select("per", PERIODS, aria_label="Period"),
            ),
            labelled("Posted", "days", select("days", AGES)),
            h("label.tick", still_open, "Still open"),
            h("button", "Filter", id="filter"),
        ]
        box = field(
            "q",
            type="search",
            maxlength=MAX_QUERY_CHARACTERS,
            aria_label="Search",
            placeholder="Title or skill",
        )
        return [
            h("h1", "Find a job"),
            h(
                "form",
                h("div.query", box, h("button.primary", "Search", id="find")),
                h(
                    "details",
                    h("summary", "Filters"),
                    h("div.filters", filters),
                    open=self.filtered,
                ),
                action="/",
                role="search",
            ),
        ]

    def _results(self) -> object:
        if self.results(1) is None:
            return self.placeholder("1")
        jobs = self.jobs()
        if not jobs:
            return self._nothing()
        carousel = h("a", "Vote on these one by one", href=link("/carousel", self.query))
        return [
            h("div.bar", h("h2", self.summary()), carousel),
            cards.sample_notice(self.state),
            h("ol.rows", [cards.row(job, self.state) for job in jobs], id="rows"),
            h("div.more", self._more(jobs)),
        ]

    def _more(self, jobs: list[Card]) -> Html | None:
        for page in range(2, self.pages + 1):
            if self.results(page) is None:
                return self.placeholder(str(page))
        if self._total() <= self.pages * JOBS_PER_PAGE:
            return None
        if self.pages == MAX_PAGES:
            return h("p", f"These are the first {len(jobs)}. Add a word or a filter to see others.")
        # A real link, which comes back to the same place even before Python runs.
        url = self.url(self.pages + 1) + "#job-" + jobs[-1]["id"]
        return h("a.button", "More results", href=url, id="more", data_instead="more")

    def _nothing(self) -> Html:
        if not self.query:
            return cards.empty("There are no jobs yet", h("p", "Load some with shortlist import."))
        unfiltered = link("/", [("q", self.text)])
        return cards.empty(
            f"No jobs match “{self.text}”" if self.text else "No jobs match these filters",
            self.text != ""
            and h("p", "A job must have every word. Try fewer, or other spellings."),
            h("a.button", "Clear the filters", href=unfiltered)
            if self.filtered
            else h("a.button", "See all jobs", href="/"),
        )


def _datalist(name: str, values: list[str]) -> Html:
    return h("datalist", [h("option", value=value) for value in values], id=name)
