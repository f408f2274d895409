"""What the first release stored. See README.md here."""

import json
import shutil
from pathlib import Path

FOLDER = Path(__file__).parent
VISITORS = json.loads((FOLDER / "visitors.json").read_bytes())
BROWSER = json.loads((FOLDER / "browser.json").read_bytes())


def data_folder(path):
    """A data folder at `path` that holds a copy of the database."""
    path.mkdir()
    shutil.copyfile(FOLDER / "shortlist.db", path / "shortlist.db")
    return path
