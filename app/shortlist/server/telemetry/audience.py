"""Real visitors and simulated ones, who are never counted together."""

from typing import Literal

from shortlist.server.visitors.tokens import SIMULATED

Audience = Literal["real", "simulated"]

AUDIENCES: tuple[Audience, ...] = ("real", "simulated")


def audience_of(visitor_id: str) -> Audience:
    return "simulated" if visitor_id.startswith(SIMULATED) else "real"
