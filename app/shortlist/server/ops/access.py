"""The operator token, and the cookie that a browser gets for it."""

import hmac
import math
import os
import secrets
import time

from starlette.requests import Request

from fewer.asgi import Refusal
from shortlist.server.api.throttle import Buckets
from shortlist.server.storage.database import Database

SIGNED_IN_FOR = 7 * 24 * 3600
GUESSES_A_SECOND = 1


def operator_token(database: Database) -> str:
    chosen = os.environ.get("SHORTLIST_OPERATOR_TOKEN", "").strip()
    return chosen or database.fact("operator token", lambda: secrets.token_urlsafe(24))


class Access:
    def __init__(self, database: Database) -> None:
        self.cookie_name = f"shortlist_ops_{database.name}"
        self._secret = database.fact("operator secret", lambda: secrets.token_hex(32)).encode()
        self._token = self._sign(operator_token(database))
        self._guesses = Buckets(GUESSES_A_SECOND)

    def admits(self, request: Request) -> bool:
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self.is_token(request, offered)
        cookie = request.cookies.get(self.cookie_name, "")
        until = cookie.partition(".")[0]
        genuine = hmac.compare_digest(cookie.encode(), self._cookie(until).encode())
        return genuine and int(until) > time.time()

    def is_token(self, request: Request, offered: str) -> bool:
        """An address that keeps guessing is refused unheard, since a chosen token may be weak."""
        address, now = request.client.host if request.client else "", time.monotonic()
        if (wait := self._guesses.wait(address, now)) > 0:
            detail = "Too many wrong tokens. Wait a moment, then try again."
            raise Refusal(429, detail, {"Retry-After": str(math.ceil(wait))})
        right = hmac.compare_digest(self._sign(offered.strip()), self._token)
        if not right:
            self._guesses.charge(address, now, 1)
        return right

    def new_cookie(self) -> str:
        return self._cookie(str(int(time.time() + SIGNED_IN_FOR)))

    def _cookie(self, until: str) -> str:
        """It depends on the token, so changing that signs everyone out."""
        return f"{until}.{self._sign(f'{self._token}:{until}')}"

    def _sign(self, text: str) -> str:
        return hmac.digest(self._secret, text.encode(errors="replace"), "sha256").hex()
