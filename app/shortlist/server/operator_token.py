"""The password for /ops and /metrics."""

import os
import secrets

from shortlist.server.storage.database import Database


def operator_token(database: Database) -> str:
    chosen = os.environ.get("SHORTLIST_OPERATOR_TOKEN", "").strip()
    return chosen or database.fact("operator token", lambda: secrets.token_urlsafe(24))
