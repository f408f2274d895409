"""`shortlist import`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click
from tqdm import tqdm

from shortlist.server.catalogue.importing import Outcome, import_postings
from shortlist.server.commands.options import data_option, open_database
from shortlist.server.postings.columns import FIELDS
from shortlist.server.postings.dates import DateOrder
from shortlist.server.postings.pay import DecimalMark
from shortlist.server.postings.posting import Posting, Skipped, UnreadableFile
from shortlist.server.postings.reading import read_postings
from shortlist.server.postings.summary import MAX_SKIPPED_LISTED, Summary
from shortlist.server.storage.database import Database


def _mapping(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    mapping = {}
    for pair in pairs:
        field, _equals, column = pair.partition("=")
        if not column.strip():
            raise click.BadParameter(f"{pair!r} is not FIELD=COLUMN, such as title=Role.")
        mapping[field.strip().lower().replace("-", "_")] = column.strip()
    return mapping


@click.command("import")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@click.option(
    "--map",
    "mapping",
    multiple=True,
    metavar="FIELD=COLUMN",
    callback=_mapping,
    help=f"Read a field from this column. The fields: {', '.join(FIELDS)}.",
)
@click.option(
    "--url-template",
    default="",
    metavar="URL",
    help="The link for jobs that have none, with {id} where the job's id goes.",
)
@click.option(
    "--dates",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read 01/02/2026, if the file does not settle it.",
)
@click.option(
    "--decimal",
    type=click.Choice(["point", "comma"]),
    help="The decimal mark in pay, if the file does not settle it.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook, or the file in a zip.")
@click.option("--employer", default="", metavar="NAME", help="The employer of jobs that name none.")
@click.option("--replace", is_flag=True, help="Close every job that is not in FILE.")
def import_command(
    file: Path,
    data: Path,
    mapping: dict[str, str],
    url_template: str,
    dates: DateOrder | None,
    decimal: DecimalMark | None,
    sheet: str | None,
    employer: str,
    replace: bool,
) -> None:
    """Add and update jobs from FILE: CSV, xlsx, JSON, JSON Lines or a saved page, zipped or not."""
    summary = Summary()
    rows = read_postings(
        file,
        mapping=mapping,
        url_template=url_template,
        date_order=dates,
        decimal_mark=decimal,
        sheet=sheet,
        employer=employer,
        summary=summary,
    )
    with open_database(data) as database:
        _load(database, file, rows, replace=replace)
    if unread := summary.unread:
        names = ", ".join(repr(name[:40]) for name in unread[:12]) + (
            ", ..." if unread[12:] else ""
        )
        click.echo(f"Columns not read: {names}. To read one, use --map FIELD=COLUMN.", err=True)


def load_file(database: Database, path: Path) -> None:
    """Import with the default options. An unreadable file raises `click.ClickException`."""
    _load(database, path, read_postings(path), replace=False)


def _load(
    database: Database, path: Path, rows: Iterable[tuple[int, Posting] | Skipped], *, replace: bool
) -> None:
    click.echo(f"Importing {path.name}", err=True)
    try:
        with tqdm(desc="Reading", unit=" rows", leave=False, delay=0.5, mininterval=0.5) as bar:

            def counted() -> Iterator[tuple[int, Posting] | Skipped]:
                for row in rows:
                    bar.update()
                    yield row
                if bar.format_dict["elapsed"] > 0.5:  # Else it was never drawn.
                    bar.set_description_str("Saving", refresh=False)
                    bar.reset(total=bar.n)

            def saved(count: int) -> None:
                bar.update(count - bar.n)

            outcome = import_postings(database, counted(), replace=replace, progress=saved)
    except UnreadableFile as error:
        raise click.ClickException(f"{path.name}: {error} Nothing was changed.") from error
    _report(outcome)


def _report(outcome: Outcome) -> None:
    for skipped in outcome.skipped[:MAX_SKIPPED_LISTED]:
        click.echo(f"Skipped row {skipped.row}: {skipped.cause}.")
    if (more := len(outcome.skipped) - MAX_SKIPPED_LISTED) > 0:
        click.echo(f"Skipped {more:,} more.")
    counts = (
        f"{outcome.added:,} added, {outcome.updated:,} updated, {outcome.unchanged:,} unchanged, "
        f"{outcome.closed:,} closed, {len(outcome.skipped):,} skipped."
    )
    repeats = "1 row repeats" if outcome.repeated == 1 else f"{outcome.repeated:,} rows repeat"
    click.echo(f"{counts} {repeats} an earlier job." if outcome.repeated else counts)
