"""`python -m bench.quality [NAME...]` runs these measures, or all."""

import sys

import click

from bench.quality import cost, data, requirements, titles
from shortlist.server.matching.matcher import Matcher
from shortlist.server.matching.model import load_model

MEASURES = {
    "requirements": requirements.report,
    "titles": lambda: titles.report(Matcher(load_model())),
    "cost": cost.report,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(MEASURES)))
def main(names: tuple[str, ...]) -> None:
    for path in (data.JOB_TITLES, data.NYC_JOBS, data.SKILLSPAN):
        if not path.exists():
            sys.exit(f"{path} is missing. docs/scores.md says where the data comes from.")
    for name in names or MEASURES:
        click.secho(name.capitalize(), bold=True)
        MEASURES[name]()


if __name__ == "__main__":
    main()
