"""Cookies that scripts cannot read, and that stay on HTTPS if they were given over it."""

import re
from contextlib import suppress
from ipaddress import ip_address

from starlette.requests import HTTPConnection

FORWARDED_HTTPS = re.compile(r'\bproto="?https\b', re.IGNORECASE)


def cookie_header(
    request: HTTPConnection, name: str, value: str, seconds: int, path: str = "/"
) -> str:
    """The value of a `Set-Cookie` header in reply to `request`. 0 seconds removes the cookie."""
    secure = "; Secure" if _browser_used_https(request) else ""
    return f"{name}={value}; Path={path}; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}"


def _browser_used_https(request: HTTPConnection) -> bool:
    """Any sender is believed: one who lies only makes their own cookie stricter."""
    headers = request.headers
    if (
        request.scope["scheme"] == "https"
        or headers.get("x-forwarded-proto", "").lower().startswith("https")
        or FORWARDED_HTTPS.search(headers.get("forwarded", ""))
    ):
        return True
    # The proxy may say nothing. But browsers send this header only over HTTPS or to loopback.
    site = headers.get("sec-fetch-site")
    if site == "same-origin" and (page := headers.get("origin") or headers.get("referer")):
        return page.startswith("https:")
    return site is not None and not _is_loopback(request.url.hostname or "")


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host.rstrip(".").rpartition(".")[2] == "localhost"
