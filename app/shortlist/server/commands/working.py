"""`shortlist worker`."""

from pathlib import Path

import click

from shortlist.server.commands.logs import start_logging
from shortlist.server.commands.options import data_option, open_database
from shortlist.server.scoring.supervisor import stop_with_supervisor
from shortlist.server.sources.worker import SourceWorker


@click.command("worker")
@data_option
@click.option("--supervised", is_flag=True, hidden=True)
def worker_command(data: Path, supervised: bool) -> None:
    """Compute scores and refresh sources. `serve` runs one worker; add more for more speed."""
    # Imported here, so that no other command waits for the model's libraries.
    from shortlist.server.scoring.scorer import Scorer
    from shortlist.server.scoring.worker import Worker

    start_logging()
    if supervised:
        stop_with_supervisor()
    with open_database(data) as database, SourceWorker(database):
        Worker(database, Scorer(database)).run()
