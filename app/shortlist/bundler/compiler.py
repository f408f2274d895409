"""Runs inside Pyodide, and makes zips of its bytecode.

The standard library is cut by watching, not by a list: import what the pages import, go through
what the interpreter loads only on demand, and keep the modules that are then in memory. Whatever
this file imports is kept too, so it uses only what Pyodide needs for itself.
"""

import ast
import codecs
import contextlib
import importlib
import importlib.util
import io
import logging
import marshal
import sys
import traceback
import warnings
from collections.abc import Iterator
from zipfile import ZipFile, ZipInfo

UNCHECKED = b"\x01" + bytes(11)  # The rest of a .pyc header that is tied to no source (PEP 552).

# Their imports serve `python -m module`, which a page never runs.
ENTRY_POINTS = {"main", "_main", "test", "_test"}

# Pyodide's start imports the first four if they are there, and does without them if they are not.
# The rest are built into the interpreter.
_FOR_START = ("bz2.py", "lzma.py", "compression/", "ssl.py", "importlib/_bootstrap", "zipimport.py")
# Warnings and tracebacks import these only to add a hint, and do without them too.
LEFT_OUT = (*_FOR_START, "difflib.py", "tracemalloc.py", "pickle.py", "_compat_pickle.py")


def application(sources: dict[str, str]) -> bytes:
    return _zip({name: _without_annotations(text) for name, text in sources.items()})


def standard_library(wanted: list[str], startup: str) -> bytes:
    """`startup` is the source of `sitecustomize`."""
    archive = next(entry for entry in sys.path if entry.endswith(".zip"))
    with ZipFile(archive) as library:
        for name in wanted:
            importlib.import_module(name)
        for name in wanted:
            source = library.read(_file(name).removeprefix(archive + "/"))
            for deferred in _deferred_imports(ast.parse(source)):
                with contextlib.suppress(ImportError):  # It is for another platform.
                    importlib.import_module(deferred)
        _rehearse()

        loaded = {_file(name).removeprefix(archive + "/") for name in list(sys.modules)}
        kept = loaded.intersection(library.namelist())
        modules = {n: _one_line_each(library.read(n)) for n in kept if not n.startswith(LEFT_OUT)}
        return _zip(modules | {"sitecustomize.py": ast.parse(startup)})


def _file(module: str) -> str:
    return getattr(sys.modules[module], "__file__", None) or ""


def _deferred_imports(module: ast.Module) -> Iterator[str]:
    """What a module imports only once one of its functions is called."""
    for function in ast.walk(module):
        if isinstance(function, ast.FunctionDef) and function.name not in ENTRY_POINTS:
            for node in ast.walk(function):
                if isinstance(node, ast.Import):
                    yield from (alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                    yield node.module


def _rehearse() -> None:
    """Do the things that load modules with no import statement in sight."""
    importlib.import_module("pathlib")  # PyScript installs itself with it.
    for encoding in ("ascii", "cp437", "latin-1", "unicode-escape", "utf-16", "utf-16-le"):
        codecs.lookup(encoding)
    with contextlib.redirect_stderr(io.StringIO()):
        warnings.warn("a warning", stacklevel=1, source=object())
        for mistake in ("é.x", "str.uper", "import absent", "fro x in y: pass", "_zip(None)"):
            try:
                exec(mistake)
            except Exception:
                traceback.print_exc()
                logging.exception("an error in a task")


def _without_annotations(source: str) -> ast.Module:
    """A function's would be a second function to load. Nothing reads them: MicroPython has none."""
    module = ast.parse(source)
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    return module


def _one_line_each(source: bytes) -> ast.Module:
    """Line numbers compress badly. A traceback gives the first line of a library's function."""
    module = ast.parse(source)
    for function in ast.walk(module):
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
            line = function.lineno
            for node in ast.walk(function):
                vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
    return module


def _bytecode(name: str, source: ast.Module) -> bytes:
    code = compile(source, name, "exec", dont_inherit=True, optimize=2)  # Without docstrings.
    return importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)


def _zip(sources: dict[str, ast.Module]) -> bytes:
    """Uncompressed: Brotli does better on the whole, and an import need not inflate anything."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name in sorted(sources):
            archive.writestr(ZipInfo(name + "c"), _bytecode(name, sources[name]))
    return buffer.getvalue()
