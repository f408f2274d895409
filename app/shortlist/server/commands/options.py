"""What every command shares: where the data is, and one clear line when it cannot be used."""

import logging
import os
import sqlite3
from pathlib import Path

import click
from platformdirs import user_data_path
from sqlalchemy.exc import ArgumentError, DBAPIError

from shortlist.server.storage.database import Database, NewerDatabase

data_option = click.option(
    "--data",
    type=click.Path(path_type=Path),
    metavar="DIR",
    default=user_data_path("shortlist", appauthor=False),
    show_default=True,
    help="The data folder.",
)


def open_database(data: Path) -> Database:
    url = os.environ.get("SHORTLIST_DATABASE_URL")
    if url and not url.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")):
        raise click.ClickException("SHORTLIST_DATABASE_URL must start with postgresql://.")
    try:
        return Database(data, url)
    except NewerDatabase as error:
        raise click.ClickException(str(error)) from error
    except OSError as error:
        raise click.ClickException(
            f"Cannot write to the data folder {data}: {error.strerror}. Name another with --data."
        ) from error
    except (DBAPIError, ArgumentError, ValueError, sqlite3.Error) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        place = "SHORTLIST_DATABASE_URL" if url else data
        raise click.ClickException(f"Cannot open the database in {place}: {cause}") from error


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
