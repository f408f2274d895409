"""The output folder. Everything in it is named for its content, so nothing ever changes.

That one rule makes a build incremental, lets browsers cache for good, and keeps releases apart:
a page names the exact files that it was built with, and gets those or nothing.
"""

import gzip
import hashlib
import logging
import shutil
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import brotli

from shortlist.bundler.manifest import ENCODINGS, MOUNT

Files = Mapping[str, bytes]

# A server that started before a build goes on serving its own release, so that must outlive it.
KEEP_SECONDS = 24 * 60 * 60

COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "br": lambda content: brotli.compress(content, quality=11, lgwin=24),
    "gzip": lambda content: gzip.compress(content, mtime=0),
}

log = logging.getLogger(__name__)


def digest(files: Files) -> str:
    total = hashlib.sha256()
    for name, content in sorted(files.items()):
        total.update(f"{name}\0{len(content)}\0".encode())
        total.update(content)
    return total.hexdigest()[:12]


class Store:
    """Only one process at a time may use a folder."""

    def __init__(self, folder: Path) -> None:
        self.published: list[str] = []
        self._folder = folder
        self._cache = folder / ".cache"
        self._cache.mkdir(parents=True, exist_ok=True)

    def remember(self, inputs: Files, make: Callable[[], bytes]) -> bytes:
        """What `make` returns. It is called only for inputs that have not been seen."""
        entry = self._cache / digest(inputs)
        if not entry.exists():
            draft = entry.with_suffix(".draft")
            draft.write_bytes(make())
            draft.replace(entry)
        entry.touch()
        return entry.read_bytes()

    def publish(self, name: str, files: Files) -> str:
        """Put files that refer to one another in one folder, and return its URL."""
        folder = self._folder / f"{name}-{digest(files)}"
        if not folder.exists():
            log.info("Compressing %s (%d kB)", name, sum(map(len, files.values())) // 1000)
            draft = folder.with_suffix(".draft")
            draft.mkdir(exist_ok=True)
            with ThreadPoolExecutor() as pool:
                list(pool.map(self._write, (draft / file for file in files), files.values()))
            draft.replace(folder)
        folder.touch()
        self.published += [f"{folder.name}/{file}" for file in files]
        return f"{MOUNT}/{folder.name}"

    def sweep(self) -> None:
        """Delete what no build has used lately."""
        cutoff = time.time() - KEEP_SECONDS
        for folder in self._folder.glob("*-*"):
            if folder.stat().st_mtime < cutoff:
                shutil.rmtree(folder)
        for entry in self._cache.iterdir():
            if entry.stat().st_mtime < cutoff:
                entry.unlink()

    def _write(self, path: Path, content: bytes) -> None:
        path.write_bytes(content)
        for encoding, suffix in ENCODINGS.items():
            compressed = self.remember(
                {path.name + suffix: content}, partial(COMPRESSORS[encoding], content)
            )
            path.with_name(path.name + suffix).write_bytes(compressed)
