"""A visitor's saved searches and preferences: the server's, under any later reports of theirs."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from shortlist.contract.preferences import Preferences, SavedPreferences
    from shortlist.contract.searches import NewJobs, SavedSearches

# For each kind of report, the fields of its data that are read here.
FIELDS: dict[str, dict[str, type]] = {
    "search": {"query": str, "saved": bool, "after": str},
    "seen": {"query": str, "until": str},
    "preferences": {"roles": list, "avoid": list},
}


class Settings:
    def __init__(self) -> None:
        self.stored_searches: SavedSearches | None = None
        self.stored_preferences: SavedPreferences | None = None
        self._reports: dict[str, Mapping[str, Any]] = {}

    def add_report(self, report: Mapping[str, Any]) -> None:
        """Any other kind is ignored, and so is a malformed one: storage may hold anything."""
        data, fields = report["data"], FIELDS.get(report["kind"])
        if not (fields and isinstance(data, dict)):
            return
        if all(isinstance(data.get(name), kind) for name, kind in fields.items()):
            self._reports[report["id"]] = report

    def latest(self) -> int:
        """The `at` that a new report must come after."""
        stored = [each["at"] for each in (self.stored_searches, self.stored_preferences) if each]
        return max([0] + stored + [report["at"] for report in self._reports.values()])

    def preferences(self) -> Preferences | None:
        stored = self.stored_preferences
        later = self._later(("preferences",), stored["at"] if stored else 0)
        return later[-1]["data"] if later else stored

    def searches(self) -> list[NewJobs]:
        """The saved ones, oldest first."""
        return self._new_jobs()[1:]

    def everything(self) -> NewJobs | None:
        return self._new_jobs()[0] if self.stored_searches else None

    def is_saved(self, query: str) -> bool:
        return any(each["query"] == query for each in self.searches())

    def _new_jobs(self) -> list[NewJobs]:
        stored = self.stored_searches
        if stored is None:
            return []
        found = [stored["everything"]] + stored["searches"]
        for report in self._later(("search", "seen"), stored["at"]):
            data = report["data"]
            query = data["query"]
            if report["kind"] == "seen":
                seen: NewJobs = {"query": query, "after": data["until"], "count": 0}
                found = [seen if each["query"] == query else each for each in found]
            elif query:
                found = [each for each in found if each["query"] != query]
                if data["saved"]:
                    found.append({"query": query, "after": data["after"], "count": 0})
        return found

    def _later(self, kinds: tuple[str, ...], at: int) -> list[Mapping[str, Any]]:
        later = [r for r in self._reports.values() if r["kind"] in kinds and r["at"] > at]
        return sorted(later, key=lambda report: report["at"])
