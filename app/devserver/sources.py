"""The files whose change restarts the server."""

import asyncio
import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from watchfiles import awatch

HERE = Path(__file__).parent
CHECKOUT = HERE.parents[1]

FOLDERS = ("app", "static")
FILES = ("index.html", "pyscript.toml")
GENERATED = ("__pycache__", "built")


def version() -> str:
    """A name for the sources as they stand, the same in every process."""
    stamps = []
    for path in _paths():
        with suppress(FileNotFoundError):  # An editor is replacing it.
            status = os.stat(path)
            stamps.append((path, status.st_mtime_ns, status.st_size))
    return hashlib.sha256(repr(sorted(stamps)).encode()).hexdigest()[:12]


async def changed_from(known: str) -> None:
    """Return once the sources are no longer the version `known`."""
    touched = asyncio.Event()

    async def watch(*folders: Path, recursive: bool) -> None:
        async for _ in awatch(*folders, watch_filter=None, recursive=recursive):
            touched.set()

    async with asyncio.TaskGroup() as group:
        watchers = [
            group.create_task(watch(*(CHECKOUT / name for name in FOLDERS), recursive=True)),
            # For FILES. Editors save by replacing a file, which would end a watch on the file.
            group.create_task(watch(CHECKOUT, recursive=False)),
        ]
        await asyncio.sleep(0)  # Watch before the first look, so that no change falls between.
        while await asyncio.to_thread(version) == known:
            await touched.wait()
            touched.clear()
        for watcher in watchers:
            watcher.cancel()


def _paths() -> Iterator[str]:
    yield from (str(CHECKOUT / file) for file in FILES)
    for top in FOLDERS:
        for folder, folders, files in os.walk(CHECKOUT / top):
            folders[:] = filter(_is_source, folders)
            yield from (os.path.join(folder, file) for file in filter(_is_source, files))


def _is_source(name: str) -> bool:
    return not (name in GENERATED or name.startswith((".", "#")) or name.endswith("~"))
