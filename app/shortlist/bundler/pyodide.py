"""Pyodide with its standard library cut down, and the app compiled for it.

Bytecode belongs to one version of Python, so Pyodide compiles its own, under Node.
"""

import json
import logging
import subprocess
from pathlib import Path
from zipfile import ZipFile

from shortlist.bundler.sources import imports, read
from shortlist.bundler.store import Files, Store

HERE = Path(__file__).parent

log = logging.getLogger(__name__)


def interpreter(store: Store, node_modules: Path, sources: Files) -> Files:
    package = node_modules / "pyodide"
    wanted = sorted(imports({**sources, **_pyscript(node_modules)}) & _standard_modules(package))
    startup = (HERE / "sitecustomize.py").read_text(encoding="utf-8")
    lock = json.loads((package / "pyodide-lock.json").read_bytes())
    return {
        **read(HERE, "start.mjs"),
        **read(package, "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"),
        "python_stdlib.zip": _run(store, package, "standard_library", wanted, startup),
        "pyodide-lock.json": json.dumps({**lock, "packages": {}}).encode(),
    }


def bundle(store: Store, node_modules: Path, sources: Files) -> bytes:
    texts = {name: text.decode() for name, text in {**sources, **_pyscript(node_modules)}.items()}
    return _run(store, node_modules / "pyodide", "application", texts)


def _pyscript(node_modules: Path) -> Files:
    """The `pyscript` package, as PyScript writes it out when it starts."""
    module = (node_modules / "@pyscript/core/src/stdlib/pyscript.js").read_text(encoding="utf-8")
    package = json.loads(module[module.index("{") : module.rindex("}") + 1])["pyscript"]
    return {f"pyscript/{name}": source.encode() for name, source in package.items()}


def _standard_modules(package: Path) -> set[str]:
    with ZipFile(package / "python_stdlib.zip") as library:
        paths = [name.removesuffix(".py").removesuffix("/__init__") for name in library.namelist()]
    return {path.replace("/", ".") for path in paths}


def _run(store: Store, package: Path, function: str, *arguments: object) -> bytes:
    """Call a function of compiler.py inside Pyodide."""
    request = json.dumps({"function": function, "arguments": arguments}).encode()

    def call() -> bytes:
        log.info("Compiling the %s for Pyodide", function.replace("_", " "))
        command = ["node", str(HERE / "compiler.mjs"), str(package.resolve())]
        node = subprocess.run(command, input=request, capture_output=True)
        if node.returncode:
            raise RuntimeError(f"Pyodide's compiler failed.\n{node.stderr.decode().strip()}")
        return node.stdout

    tools = {**read(HERE, "compiler.*"), **read(package, "package.json")}
    return store.remember({**tools, "request": request}, call)
