"""Finds mistakes in index.html and pyscript.toml, which would otherwise show in their readers."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from devserver.sources import CHECKOUT

PAGE = "index.html"
CONFIG = "pyscript.toml"

COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


class TemplateError(Exception):
    def __init__(self, file: str, line: int, problem: str) -> None:
        super().__init__(f'File "{file}", line {line}\n{problem}')


@contextmanager
def checked(file: str, checkout: Path = CHECKOUT) -> Iterator[None]:
    """Check the file, then run a block that fills its slots, and name any slot that it lacks."""
    text = _read(checkout / file)
    slots = {}
    for found in Template.pattern.finditer(text):
        line = text.count("\n", 0, found.start()) + 1
        if found["invalid"] is not None:
            raise TemplateError(file, line, "A dollar sign starts a slot. Write $$ for the sign.")
        slots[found["named"] or found["braced"]] = line
    if file == CONFIG:
        _check_config(text)
    try:
        yield
    except KeyError as error:
        if (name := error.args[0]) not in slots:
            raise
        problem = f"There is no slot named ${name}. Write $$ for a dollar sign."
        raise TemplateError(file, slots[name], problem) from None


def script_line(page: str) -> int:
    """The line of index.html on which the tag of its Python script stands."""
    return page.count("\n", 0, page.find("$script_type")) + 1


def _read(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8")
    except OSError as error:
        raise TemplateError(path.name, 1, f"{error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise TemplateError(path.name, line, "This is not UTF-8. Save it as UTF-8.") from None
    # The page's comments are dropped before its slots are filled.
    return COMMENT.sub(lambda c: "\n" * c[0].count("\n"), text) if path.name == PAGE else text


def _check_config(text: str) -> None:
    last_line = len(text.splitlines()) or 1
    try:
        files = tomllib.loads(text).get("files")
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        raise TemplateError(CONFIG, int(place[1]) if place else last_line, str(error)) from None
    if not (isinstance(files, dict) and any("bundle" in url for url in files)):
        raise TemplateError(CONFIG, last_line, 'Pages need "$bundle" = "./*" under [files].')
