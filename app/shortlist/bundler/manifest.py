"""The record of one build: all that a server needs to know about it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

Runtime = Literal["pyodide", "micropython"]

MOUNT = "/static"
FILE_NAME = "manifest.json"

# Content codings, best first, each with the suffix of the copy that lies beside every file.
ENCODINGS = {"br": ".br", "gzip": ".gz"}


@dataclass(frozen=True)
class Manifest:
    files: list[str]
    """Every file that may be served, relative to the manifest's folder."""

    site: str
    """The URL of the folder of stylesheets and icons."""

    template: str
    """The text of index.html."""

    slots: dict[str, dict[str, str]]
    """By runtime, the HTML for those slots of the template that start Python."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / FILE_NAME).read_bytes()))

    def write(self, folder: Path) -> None:
        draft = folder / f"{FILE_NAME}.draft"
        draft.write_text(json.dumps(asdict(self), indent=2), encoding="utf-8")
        draft.replace(folder / FILE_NAME)
