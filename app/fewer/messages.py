"""Requests and responses, as plain data."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from typing import Any

LONGEST_RETRY_AFTER = 3600
# The headers that a part of a batch may set. It cannot claim another origin or address.
PART_HEADERS = ("accept", "accept-language", "authorization", "if-match", "if-none-match")

_MONTHS = ["Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec", "Jan", "Feb"]


class Request:
    """One HTTP request. A `body` other than None travels as JSON."""

    def __init__(
        self,
        method: str,
        url: str,
        body: Any = None,
        headers: dict[str, str] | None = None,
        timeout: float = 30,
    ) -> None:
        self.method = method
        self.url = url
        self.body = body
        self.headers = dict(headers or {})
        self.timeout = timeout
        self.keepalive = False


class Response:
    """An answer, or the lack of one: `status` is 0 when nothing usable came back.

    `body` is the decoded JSON, or None. Header names are in lower case.
    """

    def __init__(
        self, status: int, body: Any = None, headers: dict[str, str] | None = None
    ) -> None:
        self.status = status
        self.body = body
        self.headers = {name.lower(): value for name, value in (headers or {}).items()}

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def problem(self) -> str:
        """What went wrong, in the server's words if it sent an RFC 9457 problem."""
        if isinstance(self.body, dict) and isinstance(self.body.get("detail"), str):
            return str(self.body["detail"])
        if self.status:
            return f"The server answered {self.status}."
        return "The server could not be reached."

    def retry_after(self, epoch_ms: int) -> float:
        """The seconds for which a 429 or 503 asks to be left alone, or 0."""
        if self.status not in (429, 503):
            return 0
        value = self.headers.get("retry-after", "").strip()
        if value.isdigit():
            seconds = int(value)
        else:
            # A date is on the server's clock, so measure it against that where possible.
            now = _parse_date(self.headers.get("date", "")) or epoch_ms // 1000
            seconds = _parse_date(value) - now
        return max(0, min(seconds, LONGEST_RETRY_AFTER))


def _parse_date(text: str) -> int:
    """Seconds since the epoch of `Sun, 06 Nov 1994 08:49:37 GMT`, or 0 for anything else."""
    try:
        _, day, month_name, year_text, time, _ = text.split()
        hours, minutes, seconds = [int(part) for part in time.split(":")]
        # Years that start in March end with their leap day, which keeps the sum simple.
        month = _MONTHS.index(month_name)
        year = int(year_text) - month // 10
        days = year * 365 + year // 4 - year // 100 + year // 400
        days += (153 * month + 2) // 5 + int(day) - 719469
    except ValueError:
        return 0
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
