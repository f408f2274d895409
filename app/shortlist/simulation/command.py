"""`shortlist simulate`."""

import asyncio
from collections import Counter

import click

ABOVE_ZERO = click.FloatRange(min=0, min_open=True)


@click.command("simulate", context_settings={"show_default": True})
@click.argument("url")
@click.option(
    "--visitors",
    type=click.IntRange(1, 5000),
    default=200,
    help="The default is enough for an experiment with 25 to 75% on trial.",
)
@click.option("--seconds", type=ABOVE_ZERO, default=60, help="How long they stay, in real time.")
@click.option("--seed", default=0, help="Fixes what each visitor sets out to do.")
@click.option(
    "--speed", type=ABOVE_ZERO, default=1, help="How many times as fast their clocks run."
)
def simulate_command(url: str, visitors: int, seconds: float, seed: int, speed: float) -> None:
    """Send simulated visitors to a site on this machine.

    They search, read jobs and vote through the pages' own client. /ops shows them apart from
    real visitors.
    """
    # Imported here, so that no other command waits for the HTTP client.
    from shortlist.simulation.crowd import NoSite, simulate

    try:
        outcomes = asyncio.run(simulate(url, visitors, seconds, seed=seed, speed=speed))
    except NoSite as error:
        raise click.ClickException(str(error)) from error
    arrived = sum(bool(each.id) for each in outcomes)
    kinds = Counter(report["kind"] for each in outcomes for report in each.reports)
    states = Counter(score["state"] for each in outcomes for score in each.scores.values())
    requests = sum(each.requests for each in outcomes)
    click.echo(
        f"{arrived:,} simulated visitors made {kinds['vote']:,} votes and {kinds['view']:,} views, "
        f"and got {states['ready']:,} scores, in {requests:,} requests."
    )
    unsent = sum(len(each.unsent) for each in outcomes)
    missing = states.total() - states["ready"]
    if unsent or missing:
        raise click.ClickException(
            f"{unsent:,} reports were not sent; {missing:,} scores never came."
        )
