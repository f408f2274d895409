"""MicroPython, and the app packed for it."""

import gzip
import io
import tarfile
from pathlib import Path, PurePosixPath

from shortlist.bundler.sources import read
from shortlist.bundler.store import Files


def interpreter(node_modules: Path) -> Files:
    package = node_modules / "@micropython/micropython-webassembly-pyscript"
    return read(package, "micropython.mjs", "micropython.wasm")


def bundle(sources: Files) -> bytes:
    """A .tar.gz, which MicroPython opens itself; for a zip PyScript fetches 160 kB of script."""
    folders = {str(folder) for name in sources for folder in PurePosixPath(name).parents[:-1]}
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for folder in sorted(folders):
            entry = tarfile.TarInfo(folder)
            entry.type = tarfile.DIRTYPE
            archive.addfile(entry)
        for name, source in sources.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(source)
            archive.addfile(entry, io.BytesIO(source))
    # Stored, not deflated: the browser undoes Brotli far faster than MicroPython inflates.
    return gzip.compress(buffer.getvalue(), compresslevel=0, mtime=0)
