"""Downloads from other people's servers: conditional, limited, and polite."""

import asyncio
import hashlib
import socket
import time
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from ipaddress import ip_address
from pathlib import Path
from typing import Any, BinaryIO

import httpx

from shortlist.server.sources.replies import Reply, ReplyCache

USER_AGENT = f"Shortlist/{version('shortlist')} (self-hosted job search)"
MAX_REDIRECTS = 5
TRIES = 3
LONGEST_RETRY_AFTER = 7 * 24 * 3600

Resolver = Callable[[str], Awaitable[list[str]]]


@dataclass(frozen=True)
class Limits:
    bytes: int = 1_000_000_000
    """For all the replies of one refresh, unpacked."""
    silence: float = 30
    request: float = 15 * 60
    refresh: float = 2 * 3600
    gap: float = 0.25
    """Between the starts of two requests. SmartRecruiters allows ten a second."""
    wait: float = 20
    """The longest `Retry-After` that a refresh sits out. After a longer one it is put off."""


class FetchError(Exception):
    """The message is for the operator. A `passing` cause may go away by itself."""

    def __init__(
        self, message: str, *, passing: bool = False, status: int = 0, retry_after: float = 0
    ) -> None:
        super().__init__(message)
        self.passing = passing
        self.status = status
        self.retry_after = retry_after


async def resolve(host: str) -> list[str]:
    with suppress(OSError, UnicodeError):
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
        return [str(each[4][0]) for each in found]
    return []  # Perhaps only a proxy can.


@dataclass(frozen=True)
class Network:
    """How the outside is reached."""

    limits: Limits = Limits()
    transport: httpx.AsyncBaseTransport | None = None
    resolver: Resolver = resolve


class Fetcher:
    """Makes one refresh's requests, one at a time, inside an `async with` block."""

    def __init__(
        self, network: Network, cache: ReplyCache, on_bytes: Callable[[int], None] = lambda _: None
    ) -> None:
        self._limits = network.limits
        self._resolver = network.resolver
        self._cache = cache
        self._on_bytes = on_bytes
        self._client = httpx.AsyncClient(
            # Brotli can unpack to gigabytes from one read, before any limit is checked.
            headers={"User-Agent": USER_AGENT, "Accept-Encoding": "gzip"},
            timeout=self._limits.silence,
            transport=network.transport,
        )
        self._peers: dict[str, str] = {}
        self._received = 0
        self._next_request = 0.0
        self._deadline = time.monotonic() + self._limits.refresh

    async def __aenter__(self) -> "Fetcher":
        return self

    async def __aexit__(self, *error: object) -> None:
        await self._client.aclose()

    async def get(self, url: str, *, edition: str = "", fresh_for: float = 0) -> Reply:
        """A reply that was fetched within `fresh_for`, under the same `edition`, is used again."""
        kept = self._cache.get(url)
        if kept and kept.edition == edition and 0 <= time.time() - kept.fetched < fresh_for:
            return kept
        for tries in range(1, TRIES):
            try:
                return await self._try(url, edition, kept)
            except FetchError as error:
                wait = error.retry_after or (error.status == 429 and tries)
                if not 0 < wait <= self._limits.wait:
                    raise
                await asyncio.sleep(wait)
        return await self._try(url, edition, kept)

    async def _try(self, url: str, edition: str, kept: Reply | None) -> Reply:
        request = self._client.build_request("GET", url, headers=kept.conditions if kept else {})
        host = request.url.host
        try:
            async with asyncio.timeout(
                min(self._limits.request, self._deadline - time.monotonic())
            ):
                response = await self._follow(request)
                try:
                    if kept and response.status_code == 304:
                        return self._cache.confirm(kept, edition)
                    _check(response)
                    return await self._keep(url, edition, response)
                finally:
                    await response.aclose()
        except (TimeoutError, httpx.TimeoutException) as error:
            raise FetchError(f"{host} took too long to answer.", passing=True) from error
        except (httpx.ConnectError, httpx.ProxyError) as error:
            cause = str(error).rpartition("] ")[2].rstrip(".")
            raise FetchError(f"{host} cannot be reached: {cause}.", passing=True) from error
        except (httpx.UnsupportedProtocol, httpx.InvalidURL, UnicodeError) as error:
            raise FetchError(f"{host} redirects to something that is no web address.") from error
        except httpx.RequestError as error:
            raise FetchError(f"The reply from {host} was cut short.", passing=True) from error

    async def _follow(self, request: httpx.Request) -> httpx.Response:
        """The operator may name a private address, but no public server may lead to one."""
        public_only = False
        for _ in range(MAX_REDIRECTS + 1):
            host = request.url.host
            if public_only:
                _refuse_private(await self._addresses(host))
            request.extensions = {**request.extensions, "trace": self._watch(host, public_only)}
            await asyncio.sleep(self._next_request - time.monotonic())
            self._next_request = time.monotonic() + self._limits.gap
            response = await self._client.send(request, stream=True)
            if response.next_request is None:
                return response
            await response.aclose()
            addresses = await self._addresses(host)
            public_only = public_only or not addresses or any(map(_is_public, addresses))
            request = response.next_request
        raise FetchError(f"The address redirects more than {MAX_REDIRECTS} times.")

    async def _addresses(self, host: str) -> list[str]:
        return [self._peers[host]] if host in self._peers else await self._resolver(host)

    def _watch(self, host: str, public_only: bool) -> Callable[[str, Any], Awaitable[None]]:
        """A name can give another address each time, so check the one that was connected to."""
        direct = False  # As against through a proxy.

        async def trace(event: str, details: Any) -> None:
            nonlocal direct
            if event == "connection.connect_tcp.started":
                direct = httpx.URL(host=details["host"]).host == host
            elif event == "connection.connect_tcp.complete" and direct:
                stream = details["return_value"]
                peer = self._peers[host] = stream.get_extra_info("server_addr")[0]
                if public_only and not _is_public(peer):
                    await stream.aclose()
                    _refuse_private([peer])

        return trace

    async def _keep(self, url: str, edition: str, response: httpx.Response) -> Reply:
        with self._cache.new_body() as (path, file):
            digest, end = await self._receive(response, file)
            file.close()
            has_length = {"content-length", "transfer-encoding"} & response.headers.keys()
            return self._cache.put(
                url,
                Path(path),
                response.headers,
                digest=digest,
                edition=edition,
                # Without a length, a connection that breaks looks like the end of the file.
                surely_whole=bool(has_length) or end in b"\n]}",
            )

    async def _receive(self, response: httpx.Response, file: BinaryIO) -> tuple[str, bytes]:
        """Returns the body's digest and its last byte."""
        declared = response.headers.get("content-length", "")
        self._check_size(int(declared) if declared.isdecimal() else 0)
        digest, end = hashlib.sha256(), b""
        async for chunk in response.aiter_bytes():
            self._received += len(chunk)
            self._check_size(0)
            self._on_bytes(self._received)
            file.write(chunk)
            digest.update(chunk)
            end = chunk[-1:] or end
        return digest.hexdigest(), end

    def _check_size(self, coming: int) -> None:
        if self._received + coming > self._limits.bytes:
            raise FetchError(f"It is over the limit of {self._limits.bytes / 1e6:,.0f} MB.")


def _check(response: httpx.Response) -> None:
    status, host = response.status_code, response.url.host
    if status == 200:
        if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
            raise FetchError(f"{host} packed its reply in a way that was not asked for.")
        return
    answer = f"{host} answered {status} {httpx.codes.get_reason_phrase(status)}".rstrip()
    if status in (404, 410):
        raise FetchError(f"{answer}. Check the address.", status=status)
    if status in (401, 403):
        raise FetchError(f"{answer}. Only public boards and files can be followed.", status=status)
    wait = _retry_after(response.headers.get("retry-after", "").strip())
    passing = status in (202, 206, 408, 429) or status >= 500
    raise FetchError(f"{answer}.", passing=passing, status=status, retry_after=wait)


def _retry_after(value: str) -> float:
    seconds = float(value) if value.isdecimal() else 0
    if date := parsedate_tz(value):
        with suppress(ValueError, OverflowError):
            seconds = mktime_tz(date) - time.time()
    return max(0, min(seconds, LONGEST_RETRY_AFTER))


def _is_public(address: str) -> bool:
    parsed = ip_address(address)
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return parsed.is_global and not parsed.is_multicast


def _refuse_private(addresses: Iterable[str]) -> None:
    if not all(map(_is_public, addresses)):
        raise FetchError("The address redirects to a private network, which is not followed.")
