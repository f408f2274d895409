"""Bar charts as SVG. Each has its own background, so it is legible on a page of either theme."""

from collections.abc import Collection, Mapping
from html import escape

from bench.page import Chart

WIDTH, MARGIN, LINE = 640, 16, 22
BARS_START, LONGEST_BAR = 220, 330

STYLE = """
svg { --paper: #fff; --ink: #1f2328; --ours: #0f766e; --theirs: #8c959f; font: 13px sans-serif }
@media (prefers-color-scheme: dark) {
  svg { --paper: #0d1117; --ink: #e6edf3; --ours: #2dd4bf; --theirs: #6e7681 }
}
text { fill: var(--ink) }
.paper { fill: var(--paper) } .ours { fill: var(--ours) } .theirs { fill: var(--theirs) }
"""


def bars(
    name: str,
    caption: str,
    groups: Mapping[str, Mapping[str, float]],
    form: str,
    ours: Collection[str],
) -> Chart:
    """Each group has a heading and a scale of its own. The bars named in `ours` stand out."""
    shapes, y = [], 4
    for heading, values in groups.items():
        y += LINE + 6
        shapes.append(f'<text x="{MARGIN}" y="{y}" font-weight="bold">{escape(heading)}</text>')
        for label, value in values.items():
            y += LINE
            length = max(1, round(LONGEST_BAR * value / max(values.values())))
            kind = "ours" if label in ours else "theirs"
            shapes += [
                f'<text x="{MARGIN}" y="{y}">{escape(label)}</text>',
                f'<rect class="{kind}" x="{BARS_START}" y="{y - 12}"'
                f' width="{length}" height="15"/>',
                f'<text x="{BARS_START + length + 6}" y="{y}">{form.format(value)}</text>',
            ]
    size = f'width="{WIDTH}" height="{y + MARGIN}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH} {y + MARGIN}">',
        f"<title>{escape(caption)}</title>",
        f"<style>{STYLE}</style>",
        f'<rect class="paper" {size} rx="6"/>',
        *shapes,
        "</svg>\n",
    ]
    return Chart(name, caption, "\n".join(lines))
