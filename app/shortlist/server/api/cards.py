"""Jobs as the API shows them."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection, RowMapping

from shortlist.server import presence
from shortlist.server.scoring import ledger
from shortlist.server.visitors import history
from shortlist.server.visitors.profiles import Visitor

Card = dict[str, Any]

_AS_STORED = ("id", "title", "employer", "location", "remote", "hybrid", "url", "sample")


def brief(job: RowMapping) -> Card:
    """What is the same for every visitor."""
    posted, closes = job["posted"], job["closes"]
    pay = {name: job[f"pay_{name}"] for name in ("min", "max", "period")}
    return {name: job[name] for name in _AS_STORED} | {
        "pay": pay | {"currency": job["currency"]} if pay["min"] or pay["max"] else None,
        "posted": posted and posted.isoformat(),
        "closes": closes and closes.isoformat(),
        "closed": job["withdrawn"] or bool(closes and closes < date.today()),
    }


def personal(connection: Connection, visitor: Visitor, jobs: Sequence[RowMapping]) -> list[Card]:
    """With the visitor's choices, and whichever scores have been started."""
    ids = [job["id"] for job in jobs]
    scores = ledger.look_up(connection, visitor.resume_key, ids)
    choices = history.choices_on(connection, visitor.id, ids)
    online = presence.online(connection)
    return [
        brief(job)
        | {
            "online": job["employer_key"] in online,
            "score": scores.get(job["id"]),
            "choices": choices[job["id"]],
        }
        for job in jobs
    ]
