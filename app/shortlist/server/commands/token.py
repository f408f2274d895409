"""`shortlist token`."""

import os
from contextlib import closing
from pathlib import Path

import click

from shortlist.server.commands.options import data_option, open_database
from shortlist.server.ops.access import operator_token


@click.command("token")
@data_option
def token_command(data: Path) -> None:
    """Print the operator token, which opens /ops and /metrics."""
    if not (os.environ.get("SHORTLIST_DATABASE_URL") or (data / "shortlist.db").is_file()):
        raise click.ClickException(f"{data} holds no database. Name the data folder with --data.")
    with closing(open_database(data)) as database:
        click.echo(operator_token(database))
