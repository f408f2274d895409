"""A PostgreSQL address as people write it, made into one that libpq reads the same way."""

import os
import re
from urllib.parse import quote, unquote

import psycopg
from psycopg.conninfo import conninfo_to_dict

from shortlist.server.storage.failures import StorageError

CONNECT_SECONDS = 5

# libpq ends a password at its first / or @, and would quote the rest in an error about the host.
_ADDRESS = re.compile(
    r"postgres(?:ql(?:\+psycopg)?)?://"
    r"(?:(?P<user>[^:/?\[]*):(?P<password>[^@]*(?:@[^@/?]*)*)@)?"
    r"(?P<rest>.*)",
    re.DOTALL,
)


def libpq_url(url: str) -> str:
    """No error repeats any of `url`, which may hold a password."""
    found = _ADDRESS.fullmatch(url.strip())
    if not found:
        raise StorageError("The database's address must start with postgresql://.")
    user, password, rest = found.groups()
    login = "" if password is None else f"{_escaped(user)}:{_escaped(password)}@"
    url = f"postgresql://{login}{rest}"
    try:
        options = conninfo_to_dict(url)
    except (psycopg.ProgrammingError, UnicodeError):
        raise StorageError(
            "The database's address is not one that PostgreSQL reads. Check its options' names,"
            " and write a space as %20 and, inside a value, = as %3D."
        ) from None
    if "connect_timeout" in options or "PGCONNECT_TIMEOUT" in os.environ:
        return url
    # Without it, a host that does not answer holds each request for minutes.
    url = url.rstrip("?&")
    return f"{url}{'&' if '?' in url else '?'}connect_timeout={CONNECT_SECONDS}"


def _escaped(text: str) -> str:
    return quote(unquote(text), safe="")
