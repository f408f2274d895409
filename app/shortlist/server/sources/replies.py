"""The last replies from a source, kept on disk so that the next requests can be conditional."""

import hashlib
import json
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass(frozen=True)
class Reply:
    path: Path
    """The file that holds its body."""
    digest: str
    conditions: dict[str, str]
    fetched: float
    edition: str
    surely_whole: bool


class ReplyCache:
    """One source's replies. Each is a body, and beside it a description that is written last."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._used: set[str] = set()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def get(self, url: str) -> Reply | None:
        path = self._path(url)
        with suppress(OSError, ValueError, TypeError), path.open("rb") as body:
            reply = Reply(path, **json.loads(path.with_suffix(".json").read_text()))
            # After a power cut, a file may be there and yet lack its end.
            if hashlib.file_digest(body, "sha256").hexdigest() == reply.digest:
                return reply
        return None

    @contextmanager
    def new_body(self) -> Iterator[tuple[str, BinaryIO]]:
        """A file that is deleted again unless it is `put`."""
        handle, name = tempfile.mkstemp(dir=self.folder)
        try:
            with open(handle, "wb") as file:
                yield name, file
        finally:
            Path(name).unlink(missing_ok=True)

    def put(
        self,
        url: str,
        body: Path,
        headers: Mapping[str, str],
        *,
        digest: str,
        edition: str,
        surely_whole: bool,
    ) -> Reply:
        conditions = {
            condition: headers[name]
            for name, condition in _CONDITIONS.items()
            if surely_whole and headers.get(name, "é").isascii()
        }
        path = body.replace(self._path(url))
        return self.confirm(Reply(path, digest, conditions, 0, edition, surely_whole), edition)

    def confirm(self, reply: Reply, edition: str) -> Reply:
        """Note that the reply is current."""
        reply = replace(reply, fetched=time.time(), edition=edition)
        description = {name: value for name, value in vars(reply).items() if name != "path"}
        reply.path.with_suffix(".json").write_text(json.dumps(description))
        return reply

    def drop_unused(self) -> None:
        """Delete whatever this refresh did not ask for."""
        for path in self.folder.iterdir():
            if path.stem not in self._used:
                path.unlink()

    def _path(self, url: str) -> Path:
        name = hashlib.sha256(url.encode()).hexdigest()[:32]
        self._used.add(name)
        return self.folder / name
