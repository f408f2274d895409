"""The operator token, and the cookie that a browser gets for it."""

import hmac
import math
import secrets
import time

from sqlalchemy import delete, select
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from fewer.asgi import Refusal
from shortlist.server.api.throttle import Buckets
from shortlist.server.operator_token import operator_token
from shortlist.server.storage.database import Database, upsert
from shortlist.server.storage.tables import sign_outs

SIGNED_IN_FOR = 7 * 24 * 3600
GUESSES_PER_SECOND = 1


class Access:
    def __init__(self, database: Database) -> None:
        self.cookie_name = f"shortlist_ops_{database.name}"
        self._secret = database.fact("operator secret", lambda: secrets.token_hex(32)).encode()
        self._token = self._sign(operator_token(database))
        self._guesses = Buckets(GUESSES_PER_SECOND)
        self._database = database

    async def admits(self, request: Request) -> bool:
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self.is_token(request, offered)
        session = self._session(request)
        return session is not None and not await run_in_threadpool(self._is_signed_out, session)

    def sign_out(self, request: Request) -> None:
        """End the request's session for every process, and for any copy of its cookie."""
        if session := self._session(request):
            with self._database.write() as connection:
                connection.execute(delete(sign_outs).where(sign_outs.c.until < time.time()))
                row = upsert(connection, sign_outs).values(session=session, until=_end_of(session))
                connection.execute(row.on_conflict_do_nothing())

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
        return self._cookie(f"{int(time.time() + SIGNED_IN_FOR)}-{secrets.token_hex(8)}")

    def _session(self, request: Request) -> str | None:
        """The name in the request's cookie, if that is genuine and has not run out."""
        cookie = request.cookies.get(self.cookie_name, "")
        session = cookie.partition(".")[0]
        genuine = hmac.compare_digest(cookie.encode(), self._cookie(session).encode())
        return session if genuine and _end_of(session) > time.time() else None

    def _is_signed_out(self, session: str) -> bool:
        with self._database.read() as connection:
            return bool(connection.scalar(select(sign_outs.c.session).filter_by(session=session)))

    def _cookie(self, session: str) -> str:
        """It depends on the token, so changing that signs everyone out."""
        return f"{session}.{self._sign(f'{self._token}:{session}')}"

    def _sign(self, text: str) -> str:
        return hmac.digest(self._secret, text.encode(errors="replace"), "sha256").hex()


def _end_of(session: str) -> int:
    return int(session.partition("-")[0])
