"""`shortlist move`: from one machine's SQLite file to a PostgreSQL database that many can share."""

import os
from contextlib import closing
from pathlib import Path

import click
from sqlalchemy.exc import DBAPIError

from shortlist.server.catalogue import index
from shortlist.server.commands.options import data_option, open_database
from shortlist.server.storage.copying import NotEmpty, copy_database
from shortlist.server.storage.database import Database, NewerDatabase


@click.command("move")
@data_option
def move_command(data: Path) -> None:
    """Copy the data folder's database to PostgreSQL.

    SHORTLIST_DATABASE_URL must name an empty database. Stop the server first: what it saves
    after the copy stays behind. The data folder is left as it was.
    """
    if not os.environ.get("SHORTLIST_DATABASE_URL"):
        raise click.ClickException(
            "Set SHORTLIST_DATABASE_URL to the database to move to,"
            " such as postgresql://user:password@host/shortlist."
        )
    if not (data / "shortlist.db").is_file():
        raise click.ClickException(f"{data} holds no database. Name the data folder with --data.")
    try:
        with closing(Database(data)) as source, closing(open_database(data)) as target:
            copied = copy_database(source, target)
            with target.write() as connection:
                index.settle(connection)
    except (NotEmpty, NewerDatabase) as error:
        raise click.ClickException(f"{error} Nothing was moved.") from error
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise click.ClickException(f"The move failed: {cause}") from error
    click.echo(
        f"Moved to PostgreSQL: {copied['jobs']:,} jobs, {copied['visitors']:,} visitors"
        f" and {copied['reports']:,} reports."
    )
