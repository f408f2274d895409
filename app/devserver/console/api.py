"""The console's `api`."""

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from fewer.blocking import Client


class SiteClient(Client):
    """Knows that Shortlist answers a poll with `{"scores": {id: score}}`."""

    def poll(self, url: str, ids: Iterable[str], **options: Any) -> dict[str, Any]:
        if url.partition("?")[0] == "/api/scores":
            options.setdefault("read", itemgetter("scores"))
        return super().poll(url, ids, **options)
