"""Charts as inline SVG. They are laid out in percentages, so text keeps its size at any width."""

import math
from collections.abc import Mapping

from shortlist.screens.html import Html, h

HEIGHT, TOP, BOTTOM = 240, 14, 196


def columns(values: Mapping[int, float], unit: str, across: str, description: str) -> Html:
    """A column at each whole number, on two linear axes from zero."""
    step = _round_step(max(values.values()) / 4)
    levels = [n * step for n in range(math.ceil(max(values.values()) / step) + 1)]
    span = max(*values, 9) + 1

    def x(position: float) -> str:
        return f"{position / span:.2%}"

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * value / (levels[-1] or 1), 1)

    grid = [
        [
            h("line.grid", x1=0, x2="100%", y1=y(level), y2=y(level)),
            h("text.level", f"{level:g} {unit}", x=-8, y=y(level) + 4),
        ]
        for level in levels
    ]
    bars = [
        h(
            "rect.column",
            h("title", f"{at}: {value:.1f} {unit}"),
            x=x(at - 0.4),
            width=x(0.8),
            y=y(value),
            height=round(BOTTOM - y(value), 1),
            rx=2,
        )
        for at, value in values.items()
    ]
    marks = [at for at in range(1, span) if span <= 12 or at == 1 or at % 5 == 0]
    labels = [h("text", at, x=x(at), y=BOTTOM + 18) for at in marks]
    title = h("text", across, x="50%", y=HEIGHT - 4)
    return h(
        "svg.chart", grid, bars, labels, title, height=HEIGHT, role="img", aria_label=description
    )


def share(part: float) -> Html:
    bar = h("rect.column", width=f"{part:.1%}", height="100%", rx=2)
    return h("svg.share", bar, aria_hidden="true")


def interval(low: float, high: float, scale: float) -> Html:
    """An interval about zero, which is the middle. `scale` reaches from there to the edge."""
    scale = max(scale, -low, high) or 1

    def x(value: float) -> str:
        return f"{0.5 + 0.47 * value / scale:.1%}"

    return h(
        "svg.interval",
        h("line.grid", x1=0, x2="100%", y1="50%", y2="50%"),
        h("line.zero", x1="50%", x2="50%", y1=0, y2="100%"),
        h("line.range", x1=x(low), x2=x(high), y1="50%", y2="50%"),
        h("circle", cx=x((low + high) / 2), cy="50%", r=4),
        aria_hidden="true",
    )


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20… at any scale that is no less."""
    power = 10.0 ** math.floor(math.log10(least or 1))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
