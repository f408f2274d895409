"""`shortlist backup` and `shortlist restore`."""

from pathlib import Path

import click

from shortlist.server.commands.options import data_option, explained, postgres_url, require_database
from shortlist.server.storage.backups import back_up, restore


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
def backup_command(file: Path, data: Path) -> None:
    """Write the whole database to FILE. The server may keep running.

    FILE holds résumés and the secret that signs cookies, so keep it private. An earlier backup
    with that name is replaced.
    """
    _refuse_postgres("pg_dump")
    require_database(data)
    with explained(f"Cannot back up to {file}", "No backup was written."):
        back_up(data, file)
    click.echo(f"Backed up to {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
def restore_command(file: Path, data: Path) -> None:
    """Replace the database with the backup in FILE. Stop the server first."""
    _refuse_postgres("pg_restore")
    with explained(f"Cannot restore to {data}", "Nothing was changed."):
        kept = restore(file, data)
    click.echo(f"Restored {file} to {data}.")
    if kept:
        click.echo(f"The database that it replaced is in {kept}. Delete that once all is well.")


def _refuse_postgres(tool: str) -> None:
    if postgres_url():
        raise click.ClickException(
            f"SHORTLIST_DATABASE_URL names a PostgreSQL database. Use PostgreSQL's own {tool}."
        )
