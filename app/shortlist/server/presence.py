"""Which employers are online: those whose hiring desk is open."""

import time

from sqlalchemy import Connection, bindparam, select

from shortlist.server.storage.tables import desks

_ONLINE = select(desks.c.employer_key).where(desks.c.until > bindparam("now"))


def online(connection: Connection) -> set[str]:
    """Their keys, as in `jobs.employer_key`."""
    return set(connection.scalars(_ONLINE, {"now": time.time()}))
