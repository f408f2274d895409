"""How a visitor proves who they are: a cookie, or a recovery key.

Each is the visitor's id and a signature, so a first visit writes nothing to the database.
"""

import hmac
import secrets
from typing import Literal

from shortlist.server.storage.database import Database

Purpose = Literal["cookie", "recovery"]

# A simulated visitor's id starts with this, so the mark is on everything that is kept of them.
SIMULATED = "0" * 12


def new_visitor_id(simulated: bool = False) -> str:
    return SIMULATED + secrets.token_hex(10) if simulated else secrets.token_hex(16)


class Passes:
    def __init__(self, database: Database) -> None:
        # Cookies ignore ports, so two sites on one machine need different names.
        self.cookie_name = f"shortlist_{database.name}"
        self._secret = database.fact("secret", lambda: secrets.token_hex(32)).encode()

    def issue(self, purpose: Purpose, visitor_id: str) -> str:
        signature = hmac.digest(self._secret, f"{purpose}:{visitor_id}".encode(), "sha256")
        return f"{visitor_id}.{signature.hex()[:32]}"

    def holder(self, purpose: Purpose, text: str) -> str | None:
        """The visitor to whom `text` was issued, if it is genuine."""
        visitor_id = text.partition(".")[0]
        genuine = text.isascii() and hmac.compare_digest(text, self.issue(purpose, visitor_id))
        return visitor_id if genuine else None
