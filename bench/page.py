"""docs/performance.md: a table of targets, and then one section for each measure."""

import os
import platform
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from shortlist.bundler.release import CHECKOUT

PAGE = CHECKOUT / "docs/performance.md"
IMAGES = "images/performance"

OPENING = """\
# Performance

`make bench` writes this page, in about half an hour; run it on a quiet machine.
`python -m bench NAME` measures one section again, and with `--quick` prints a rough version.

Each figure is measured beside its baseline in the same run, with the real client code and the real
server on SQLite. The [workloads](../app/shortlist/simulation/workloads.py) are seeded. They are
assumptions, not observed traffic.

The jobs are “Jobs NYC Postings” (NYC Open Data, data set `kpav-sd4t`) as of 2025-12-30: 1,224 jobs.
They are not in this repository. Save the city's CSV export, gzipped, as
`../shared/data/nyc-jobs.csv.gz` beside the checkout. A later export gives slightly other figures.

| Measure | Baseline | Result | Target | |
|---|---|--:|--:|---|
"""


@dataclass(frozen=True)
class Target:
    """`result` is to be at most `limit`, or with `at_least` the reverse. `form` writes both."""

    measure: str
    baseline: str
    result: float
    limit: float
    form: str = "{:.2f}×"
    at_least: bool = False

    @property
    def met(self) -> bool:
        return self.result >= self.limit if self.at_least else self.result <= self.limit

    def cells(self) -> list[str]:
        bound = ("≥ " if self.at_least else "≤ ") + self.form.format(self.limit)
        verdict = "met" if self.met else "**missed**"
        return [self.baseline, self.form.format(self.result), bound, verdict]


@dataclass(frozen=True)
class Chart:
    name: str
    caption: str
    svg: str


@dataclass(frozen=True)
class Section:
    """`blocks` are charts, tables and paragraphs."""

    title: str
    blocks: Sequence[str | Chart]
    targets: Sequence[Target] = field(default_factory=list)

    def rows(self) -> list[str]:
        return [_row([f"[{t.measure}]({_anchor(self.title)})", *t.cells()]) for t in self.targets]

    def markdown(self, name: str) -> str:
        source = f"Measured by `python -m bench {name}` on {hardware()}."
        return "\n\n".join([f"## {self.title}", *map(_block, [*self.blocks, source])])


def table(head: Sequence[str], rows: Iterable[Sequence[str]], labels: int = 1) -> str:
    """The columns after the first `labels` hold numbers."""
    rule = "|" + "---|" * labels + "--:|" * (len(head) - labels)
    return "\n".join([_row(head), rule, *map(_row, rows)])


def hardware() -> str:
    system = f"{platform.system()} and Python {platform.python_version()}"
    return f"{os.cpu_count()} {platform.machine()} cores, with {system}"


def rewrite(name: str, section: Section, order: Sequence[str]) -> None:
    """Replace one measure's section, charts and rows of targets, and keep the others'."""
    opening, *texts = re.split(r"\n(?=## )", PAGE.read_text("utf-8") if PAGE.exists() else "")
    kept = {}
    for text in texts:
        link = f"]({_anchor(text.splitlines()[0].removeprefix('## '))})"
        source = re.findall(r"Measured by `python -m bench (\w+)`", text)[-1]
        kept[source] = [row for row in opening.splitlines() if link in row], text.strip()
    kept[name] = section.rows(), section.markdown(name)
    parts = [kept[each] for each in order if each in kept]
    targets = "\n".join(row for rows, _ in parts for row in rows)
    PAGE.write_text("\n\n".join([OPENING + targets, *(text for _, text in parts)]) + "\n", "utf-8")
    (PAGE.parent / IMAGES).mkdir(parents=True, exist_ok=True)
    for chart in section.blocks:
        if isinstance(chart, Chart):
            (PAGE.parent / IMAGES / f"{chart.name}.svg").write_text(chart.svg, "utf-8")


def _block(block: str | Chart) -> str:
    if isinstance(block, Chart):
        return f"![{block.caption}]({IMAGES}/{block.name}.svg)"
    if block.startswith("|"):
        return block
    return textwrap.fill(" ".join(block.split()), 100, break_on_hyphens=False)


def _row(cells: Sequence[str]) -> str:
    return "| " + " | ".join(cells) + " |"


def _anchor(title: str) -> str:
    return "#" + re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
