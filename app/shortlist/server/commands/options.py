"""What every command shares: where the data is, and one clear line when it cannot be used."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
from platformdirs import user_data_path
from sqlalchemy.exc import DBAPIError

from shortlist.server.serve_options import data_option_with
from shortlist.server.storage.database import Database
from shortlist.server.storage.failures import UNAVAILABLE, StorageError, cause
from shortlist.server.storage.files import DATABASE

data_option = data_option_with(default=user_data_path("shortlist", appauthor=False))


def postgres_url() -> str | None:
    return os.environ.get("SHORTLIST_DATABASE_URL") or None


def require_database(data: Path) -> None:
    """For a command that should not answer a mistyped folder by making a new site in it."""
    if not (data / DATABASE).is_file():
        raise click.ClickException(f"{data} holds no database. Name the data folder with --data.")


@contextmanager
def open_database(data: Path) -> Iterator[Database]:
    url = postgres_url()
    place = "SHORTLIST_DATABASE_URL" if url else data
    with explained(f"Cannot open the database in {place}"):
        try:
            database = Database(data, url)
        except OSError as error:
            raise StorageError(
                f"Cannot write to the data folder {data}: {cause(error)}. Name another with --data."
            ) from error
    try:
        with closing(database):
            yield database
    except StorageError as error:
        raise click.ClickException(str(error)) from error
    except UNAVAILABLE as error:
        raise click.ClickException(f"The database in {place} failed: {cause(error)}.") from error


@contextmanager
def explained(failure: str, outcome: str = "") -> Iterator[None]:
    """End the command with one line, should the database or the disk fail."""
    try:
        yield
    except StorageError as error:
        raise click.ClickException(f"{error} {outcome}".strip()) from error
    except (*UNAVAILABLE, DBAPIError, sqlite3.Error, OSError) as error:
        raise click.ClickException(f"{failure}: {cause(error)}. {outcome}".strip()) from error
