"""The kinds of report that a page shows at once, before the server has them."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from shortlist.contract.reports import Choice, ChoiceKind

    class ReportedChoice(Choice):
        kind: ChoiceKind
        job: str


def _vote(data: Mapping[str, object]) -> str | None:
    choice = data.get("choice")
    if choice not in ("yes", "maybe", "no", None):
        raise ValueError(choice)
    return None if choice is None else str(choice)


def _applied(data: Mapping[str, object]) -> str | None:
    return "yes" if data.get("applied") else None


# Each turns a report's data into the value that the server will keep, or raises ValueError.
KINDS: dict[ChoiceKind, Callable[[Mapping[str, object]], str | None]] = {
    "vote": _vote,
    "applied": _applied,
}


def choice_in(report: Mapping[str, object]) -> ReportedChoice | None:
    """None for a view, and for a report that makes no sense: storage may hold anything."""
    data, at = report["data"], cast("int", report["at"])
    if isinstance(data, dict) and isinstance(data.get("job"), str):
        for kind, value_in in KINDS.items():
            if kind == report["kind"]:
                try:
                    return {"kind": kind, "job": data["job"], "value": value_in(data), "at": at}
                except ValueError:
                    return None
    return None
