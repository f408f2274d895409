"""Part of the cut standard library. Pyodide runs it first, and it makes the imports quicker."""

import gc
import sys
from importlib.machinery import ModuleSpec
from importlib.util import LazyLoader
from types import ModuleType
from zipimport import zipimporter

BUNDLE = "/lib/app.zip"  # Where start.mjs puts it.
# `traceback` imports this, which is the slowest of all to run, and needs it only for an error.
RUN_WHEN_USED = "_colorize"
# Imports make many objects and no garbage. Python's own figure is 2,000.
NEW_OBJECTS_PER_COLLECTION = 20_000


class BytecodeImporter(zipimporter):
    """For a zip that holds only bytecode."""

    def get_filename(self, fullname: str) -> str:
        """`zipimporter` reads the whole module for this, and then again to run it."""
        path = f"{self.archive}/{fullname.replace('.', '/')}"
        return path + ("/__init__.pyc" if self.is_package(fullname) else ".pyc")

    def find_spec(self, fullname: str, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = super().find_spec(fullname, target)
        if spec and fullname == RUN_WHEN_USED:
            spec.loader = LazyLoader(self)  # type: ignore[arg-type]
        return spec


def _importer_for(path: str) -> BytecodeImporter:
    if not path.startswith((__file__.rpartition("/")[0], BUNDLE)):
        raise ImportError("Neither the standard library nor the app.")
    return BytecodeImporter(path)


sys.path_hooks.insert(0, _importer_for)
sys.path_importer_cache.clear()
gc.set_threshold(NEW_OBJECTS_PER_COLLECTION)
