"""The files whose change restarts the server."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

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


def _paths() -> Iterator[str]:
    yield from (str(CHECKOUT / file) for file in FILES)
    for top in FOLDERS:
        for folder, folders, files in os.walk(CHECKOUT / top):
            folders[:] = filter(_is_source, folders)
            yield from (os.path.join(folder, file) for file in filter(_is_source, files))


def _is_source(name: str) -> bool:
    return not (name in GENERATED or name.startswith((".", "#")) or name.endswith("~"))
