"""The search box and its filters. It shows whatever the address asks for, however unusual."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.contract.limits import MAX_QUERY_CHARACTERS
from shortlist.screens import query
from shortlist.screens.html import Html, h

if TYPE_CHECKING:
    from collections.abc import Callable

    from shortlist.contract.lists import Suggestions
    from shortlist.screens.query import Query

PERIODS = [("", "a year"), ("hour", "an hour")]


def form(asked: Query) -> Html:
    params = dict(asked)
    box = _field(
        params,
        "q",
        type="search",
        maxlength=MAX_QUERY_CHARACTERS,
        aria_label="Search",
        placeholder="Title or skill",
    )
    in_use = len(query.filters_in_words(asked))
    return h(
        "form",
        h("div.query", box, h("button.primary", "Search", id="find")),
        h(
            "details",
            h("summary", f"Filters ({in_use})" if in_use else "Filters"),
            _filters(params),
            open=in_use > 0,
        ),
        "sort" in params and h("input", type="hidden", name="sort", value=params["sort"]),
        action="/",
        role="search",
    )


def suggestions(offered: Suggestions | None) -> list[Html]:
    return [
        _datalist("employers", offered["employers"] if offered else []),
        _datalist("locations", offered["locations"] if offered else []),
    ]


def _filters(params: dict[str, str]) -> Html:
    pay = _field(params, "pay", inputmode="decimal")
    period = _select(params, "per", PERIODS, str, aria_label="Period")
    ages, types = [("", "Any time")] + query.AGES, [("", "Any type")] + query.JOB_TYPES
    switches = [_switch(name, "1", label, name in params) for name, label in query.SWITCH_LABELS]
    if "after" in params:
        switches.append(_switch("after", params["after"], "New to you", True))
    return h(
        "div.filters",
        _labelled("Employer", "employer", _field(params, "employer", list="employers")),
        _labelled("Location", "location", _field(params, "location", list="locations")),
        _labelled(["Pay at least ", h("small", "(top of the range)")], "pay", pay, period),
        _labelled("Posted", "days", _select(params, "days", ages, query.age)),
        _labelled("Job type", "type", _select(params, "type", types, query.job_type)),
        h("div.switches", switches, h("button", "Filter", id="filter")),
    )


def _field(params: dict[str, str], name: str, **attributes: object) -> Html:
    return h("input", name=name, id=name, value=params.get(name, ""), **attributes)


def _select(
    params: dict[str, str],
    name: str,
    options: list[tuple[str, str]],
    label_of: Callable[[str], str],
    **attributes: object,
) -> Html:
    chosen = params.get(name, "")
    if chosen not in dict(options):
        options = options + [(chosen, label_of(chosen))]
    items = [h("option", text, value=value, selected=value == chosen) for value, text in options]
    return h("select", items, name=name, id=name, **attributes)


def _switch(name: str, value: str, label: str, on: bool) -> Html:
    return h("label.tick", h("input", type="checkbox", name=name, value=value, checked=on), label)


def _labelled(text: object, name: str, *controls: Html) -> Html:
    return h("div.field", h("label", text, for_=name), h("div.controls", controls))


def _datalist(name: str, values: list[str]) -> Html:
    return h("datalist", [h("option", value=value) for value in values], id=name)
