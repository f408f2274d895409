"""The Hatch hook that puts the built browser runtime into Shortlist's wheel."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RuntimeHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # A checkout builds for itself, whenever it is served.
            return
        checkout = Path(self.root)
        _install_node_modules(checkout)

        sys.path.insert(0, str(checkout / "app"))
        from shortlist.bundler.manifest import ENCODINGS, FILE_NAME
        from shortlist.bundler.release import OUTPUT, build

        files = build(checkout).files
        copies = [file + suffix for file in files for suffix in ENCODINGS.values()]
        for file in [FILE_NAME, *files, *copies]:
            build_data["force_include"][f"{OUTPUT}/{file}"] = f"shortlist/built/{file}"


def _install_node_modules(checkout: Path) -> None:
    installed, lock = checkout / "node_modules/.package-lock.json", checkout / "package-lock.json"
    if installed.exists() and installed.stat().st_mtime >= lock.stat().st_mtime:
        return
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit("Building Shortlist needs Node.js 20 or newer, with npm.")
    subprocess.run([npm, "ci"], cwd=checkout, check=True)
