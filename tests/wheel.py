"""The `fewer` wheel, built once a run."""

import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.servers import CHECKOUT


@cache
def fewer_wheel() -> bytes:
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
        subprocess.run(command, cwd=CHECKOUT / "wheels/fewer", check=True)
        return next(Path(folder).glob("*.whl")).read_bytes()
