"""`shortlist token`."""

from pathlib import Path

import click

from shortlist.server.commands.options import (
    data_option,
    open_database,
    postgres_url,
    require_database,
)
from shortlist.server.operator_token import operator_token


@click.command("token")
@data_option
def token_command(data: Path) -> None:
    """Print the operator token, which opens /ops and /metrics."""
    if not postgres_url():
        require_database(data)
    with open_database(data) as database:
        click.echo(operator_token(database))
