"""The search form and its results."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens import cards, words
from shortlist.screens.address import Address, link
from shortlist.screens.html import Html, h
from shortlist.screens.screen import Screen

if TYPE_CHECKING:
    from typing import Any

    from fewer import Response
    from shortlist.screens.screen import Regions
    from shortlist.screens.state import Card, VisitorState

FILTERS = ("employer", "location", "pay", "per", "days", "open")
PAGE = 20
MOST_PAGES = 25
PERIODS = [("", "a year"), ("hour", "an hour")]
AGES = [("", "Any time"), ("1", "Past day"), ("7", "Past week"), ("30", "Past month")]


def query_of(address: Address) -> list[tuple[str, Any]]:
    """The parameters that say which jobs are wanted. The API takes the same ones."""
    query = address.pick(("q",) + FILTERS)
    return [pair for pair in query if pair[0] != "per" or "pay" in address.params]


class SearchScreen(Screen):
    module = "search"

    def __init__(self, address: Address, state: VisitorState) -> None:
        super().__init__(address, state)
        self.query = query_of(address)
        self.text = address.params.get("q", "")
        self.filtered = any(name != "q" for name, _ in self.query)
        self.suggestions: dict[str, list[str]] = {}
        try:
            self.pages = max(1, min(int(address.params.get("pages", "1")), MOST_PAGES))
        except ValueError:
            self.pages = 1

    def reads(self) -> dict[str, str]:
        return {
            str(page): link("/api/search", self.query + [("page", page > 1 and page)])
            for page in range(1, self.pages + 1)
        }

    def take(self, replies: dict[str, Response]) -> None:
        super().take(replies)
        for name in replies:
            for job in (self.body(name) or {}).get("jobs", ()):
                self.state.add_card(job)
        self.state.result_ids = [job["id"] for job in self.jobs()]
        self.state.results_url = self.url(self.pages)

    def jobs(self) -> list[Card]:
        found, seen = [], set()  # An import between two pages can put a job on both.
        for page in range(1, self.pages + 1):
            for job in (self.body(str(page)) or {}).get("jobs", ()):
                if job["id"] not in seen:
                    seen.add(job["id"])
                    found.append(job)
        return found

    def url(self, pages: int) -> str:
        return link("/", self.query + [("pages", pages > 1 and pages)])

    def heading(self) -> str:
        return self.text or "Find a job"

    def summary(self) -> str:
        total = self.body("1")["total"]
        if self.text:
            return f"{words.count(total, 'job')} for “{self.text}”"
        return words.count(total, "job") + (", newest first" if total > 1 else "")

    def regions(self) -> Regions:
        lists = [
            h("datalist", [h("option", value=v) for v in self.suggestions.get(name, ())], id=name)
            for name in ("employers", "locations")
        ]
        return [("search-form", self._form()), ("suggestions", lists), ("results", self._results())]

    def _form(self) -> list[Html]:
        params = self.address.params

        def field(name: str, **attributes: Any) -> Html:
            return h("input", name=name, id=name, value=params.get(name, ""), **attributes)

        def select(name: str, options: list[tuple[str, str]], **attributes: Any) -> Html:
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
            "q", type="search", maxlength=1000, aria_label="Search", placeholder="Title or skill"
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

    def _results(self) -> Any:
        if self.body("1") is None:
            return self.placeholder("1")
        jobs = self.jobs()
        if not jobs:
            return self._nothing()
        deal = h("a", "Vote on these one by one", href=link("/carousel", self.query))
        return [
            h("div.bar", h("h2", self.summary()), deal),
            cards.sample_notice(self.state),
            h("ol.rows", [cards.row(job, self.state) for job in jobs], id="rows"),
            h("div.more", self._more(jobs)),
        ]

    def _more(self, jobs: list[Card]) -> Html | None:
        for page in range(2, self.pages + 1):
            if self.body(str(page)) is None:
                return self.placeholder(str(page))
        if self.body("1")["total"] <= self.pages * PAGE:
            return None
        if self.pages == MOST_PAGES:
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
