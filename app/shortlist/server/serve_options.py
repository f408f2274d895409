"""The options that `shortlist serve` and the dev server share.

The dev server must start while the rest of the server is broken, so this imports none of it.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from shortlist.bundler.manifest import Runtime

Command = TypeVar("Command", bound=Callable[..., Any])

port_option = click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
jobs_option = click.option(
    "--jobs",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Import this file of postings first. Without it, a new site gets samples.",
)
runtime_option = click.option(
    "--runtime",
    type=click.Choice(get_args(Runtime)),
    default="pyodide",
    show_default=True,
    help="The Python that pages run on. MicroPython starts sooner.",
)


def data_option_with(default: Path) -> Callable[[Command], Command]:
    return click.option(
        "--data",
        type=click.Path(path_type=Path),
        metavar="DIR",
        default=default,
        show_default=True,
        help="The data folder.",
    )
