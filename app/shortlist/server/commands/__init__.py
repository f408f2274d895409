"""The `shortlist` command."""

import click

from shortlist.server.commands.backups import backup_command, restore_command
from shortlist.server.commands.importing import import_command
from shortlist.server.commands.moving import move_command
from shortlist.server.commands.serving import serve_command
from shortlist.server.commands.sources import source_command
from shortlist.server.commands.token import token_command
from shortlist.server.commands.working import worker_command


@click.group(
    commands=[
        serve_command,
        import_command,
        source_command,
        worker_command,
        backup_command,
        restore_command,
        move_command,
        token_command,
    ]
)
@click.version_option(package_name="shortlist")
def main() -> None:
    """A job search that you host yourself. Start with `shortlist serve`.

    \b
    SHORTLIST_DATABASE_URL    a PostgreSQL database to use in place of the data folder's
    SHORTLIST_MODEL           a folder that holds the match model, in place of fetching it
    SHORTLIST_OPERATOR_TOKEN  the password for /ops; otherwise `shortlist token` prints one
    """
