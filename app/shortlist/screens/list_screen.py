"""A screen that lists jobs. Each job's address names the list, so its page can lead back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shortlist.screens.address import link
from shortlist.screens.recent_lists import SeenList
from shortlist.screens.screen import Screen, job_url

if TYPE_CHECKING:
    from collections.abc import Sequence

    from shortlist.contract.jobs import Card


class ListScreen(Screen):
    way_back = "Back to the list"

    def jobs(self) -> Sequence[Card]:
        raise NotImplementedError

    def list_url(self) -> str:
        """The one address of this list, however it was typed and however much of it is shown."""
        return self.address.path

    def list_reads(self) -> dict[str, str]:
        """Those of its reads that give the jobs."""
        return self.reads()

    def url_showing(self, rows: int) -> str:
        """The address at which at least this many rows are shown."""
        return self.list_url()

    def has_more(self) -> bool:
        return False

    def restore(self, jobs: Sequence[Card], rows: int) -> None:
        """Before it is read: begin with these jobs, and read enough for `rows` in all."""

    def link_to(self, job: str, row: int = 0) -> str:
        """`row` counts from 1. It says how much of a long list to read to find the job again."""
        return link(job_url(job), [("from", self.list_url()), ("row", row)])

    def seen(self) -> SeenList:
        return SeenList(self.list_url(), self.jobs(), self.has_more())
