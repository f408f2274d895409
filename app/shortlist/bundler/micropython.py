"""MicroPython, and the app packed for it."""

import ast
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
        for name, whole in sources.items():
            source = _without_prose(name, whole)
            entry = tarfile.TarInfo(name)
            entry.size = len(source)
            archive.addfile(entry, io.BytesIO(source))
    # Stored, not deflated: the browser undoes Brotli far faster than MicroPython inflates.
    return gzip.compress(buffer.getvalue(), compresslevel=0, mtime=0)


def _without_prose(name: str, source: bytes) -> bytes:
    """Docstrings and imports for type checkers are blanked. Other lines keep their numbers."""
    lines = source.split(b"\n")
    for node in ast.walk(ast.parse(source, name)):
        match node:
            case ast.Expr(ast.Constant(str())) | ast.If(ast.Name("TYPE_CHECKING"), orelse=[]):
                indent = lines[node.lineno - 1][: node.col_offset]
                if not indent.strip():
                    blank = [b""] * ((node.end_lineno or node.lineno) - node.lineno)
                    lines[node.lineno - 1 : node.end_lineno] = [indent + b"pass", *blank]
    return b"\n".join(lines)
