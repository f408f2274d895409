"""The password for /ops and /metrics, and a link that stands in for it once."""

import hmac
import os
import secrets
import time

from shortlist.server.storage.database import Database, upsert
from shortlist.server.storage.tables import sign_outs

SIGN_IN_PATH = "/ops/sign-in"
LINK_LASTS = 24 * 3600


def operator_token(database: Database) -> str:
    chosen = os.environ.get("SHORTLIST_OPERATOR_TOKEN", "").strip()
    return chosen or database.fact("operator token", lambda: secrets.token_urlsafe(24))


class SignInLinks:
    """A code is signed, so nothing is stored until it is used. Changing the token ends them all."""

    def __init__(self, database: Database) -> None:
        secret = database.fact("operator secret", lambda: secrets.token_hex(32))
        self._key = f"link:{secret}:{operator_token(database)}".encode(errors="replace")
        self._database = database

    def new(self, site_url: str) -> str:
        name = f"{int(time.time() + LINK_LASTS)}-{secrets.token_hex(4)}"
        return f"{site_url.rstrip('/')}{SIGN_IN_PATH}?code={self._code(name)}"

    def redeem(self, code: str) -> bool:
        """Whether the code is genuine, in time and unused. It is then used, for every process."""
        name = code.partition(".")[0]
        if not hmac.compare_digest(code.encode(), self._code(name).encode()):
            return False
        if (until := int(name.partition("-")[0])) < time.time():
            return False
        with self._database.write() as connection:
            used = upsert(connection, sign_outs).values(session=f"link {name}", until=until)
            added = used.on_conflict_do_nothing().returning(sign_outs.c.session)
            return connection.scalar(added) is not None

    def _code(self, name: str) -> str:
        return f"{name}.{hmac.digest(self._key, name.encode(), 'sha256').hex()[:32]}"
