"""Experiments: their findings, and the form that starts one."""

from collections.abc import Mapping, Sequence

from shortlist.contract.delivery import Delivery
from shortlist.screens import words
from shortlist.screens.html import Html, h
from shortlist.server import delivery
from shortlist.server.assets import Assets
from shortlist.server.ops import proposal
from shortlist.server.ops.views import amounts, charts, frame
from shortlist.server.telemetry.audience import Audience
from shortlist.server.telemetry.comparison import (
    CONFIDENCE,
    FEWEST_ACTIVE,
    FEWEST_VISITORS,
    Finding,
)
from shortlist.server.telemetry.experiments import Experiment

PATH = "/ops/experiments"


def page(
    assets: Assets,
    audience: Audience,
    experiments: Sequence[Experiment],
    form: Mapping[str, str],
    problem: str,
) -> str:
    running = any(each.stopped is None for each in experiments)
    return frame.page(
        assets,
        PATH,
        audience,
        "Experiments",
        problem and h("p.problem", problem, role="alert"),
        not running and _form(audience, proposal.BLANK | {"ride-along": ""} | dict(form)),
        [_experiment(audience, each) for each in experiments],
    )


def _experiment(audience: Audience, experiment: Experiment) -> Html:
    comparison, started = experiment.comparison, amounts.moment(experiment.started)
    if experiment.stopped is None:
        period = f"Running since {started}."
        action = frame.url(PATH + "/stop", audience, id=experiment.id)
        stop = h("form", h("button.danger", "Stop"), method="post", action=action)
    else:
        period, stop = f"From {started} to {amounts.moment(experiment.stopped)}.", None
    name, changes = _described(experiment.delivery)
    arms = f"{words.count(comparison.on_trial, 'visitor')} on trial, {comparison.in_control:,}"
    return h(
        "section.panel.experiment",
        h("div.bar", h("h2", f"{experiment.percent}% on {name}"), stop),
        changes and h("p", changes),
        h("p.quiet", f"{period} {arms} in the control.", experiment.is_full and " It is full."),
        h("ul.measures", [_finding(finding) for finding in comparison.findings]),
        h(
            "p.quiet.small",
            f"Intervals are {CONFIDENCE:.0%}, for the trial less the control, by visitor. Each "
            f"needs {FEWEST_VISITORS} visitors an arm, and {FEWEST_ACTIVE} in all who did the "
            "thing measured.",
        ),
    )


def _described(trial: Delivery) -> tuple[str, str]:
    if trial == delivery.SINGLE_CALLS:
        return "single calls", ""
    if trial == delivery.DEFAULT:
        return "the same settings", "The arms are equal, so any difference is chance."
    changes = [
        "{name} leave at {size}, {quiet} s after the newest or {age} s after the oldest.".format(
            **lane
        ).capitalize()
        for lane in trial["lanes"]
        if lane not in delivery.LANES
    ]
    if not trial["ride_along"]:
        changes.append("Reports do not ride along with reads.")
    return "other lane settings", " ".join(changes)


def _finding(finding: Finding) -> Html:
    write = amounts.milliseconds if finding.measure.is_time else amounts.number
    control, trial = finding.control, finding.trial
    verdict, detail = finding.verdict.capitalize(), None
    clear = finding.verdict in ("lower", "higher")
    if clear and control and trial is not None:
        verdict = f"{abs(trial / control - 1):.0%} {finding.verdict}"
    if finding.interval:
        low, high = finding.interval
        detail = [
            charts.interval(low, high, max(control or 0, trial or 0)),
            h("p.quiet", h("span.unseen", "Interval: "), f"{write(low)} to {write(high)}"),
        ]
    values = [
        h("div", h("dt", arm), h("dd", "–" if value is None else write(value)))
        for arm, value in (("Control", control), ("Trial", trial))
    ]
    return h(
        "li",
        h("h3", finding.measure.name),
        h("p.verdict", verdict),
        h("dl", values),
        h("div.difference", detail),
        data_clear=clear,
    )


def _form(audience: Audience, form: Mapping[str, str]) -> Html:
    def number(name: str, label: str, least: int, most: int, whole: bool = True) -> Html:
        limits = {"min": least, "max": most, "step": 1 if whole else "any", "required": True}
        control = h("input", id=name, name=name, type="number", value=form[name], **limits)
        return h("div.field", h("label", label, for_=name), control)

    def choice(value: str, label: str) -> Html:
        chosen = form["trial"] == value
        return h(
            "label.tick", h("input", type="radio", name="trial", value=value, checked=chosen), label
        )

    lanes = [
        h(
            "fieldset.lane",
            h("legend", f"Send {lane['name']} at"),
            [
                number(proposal.field_name(lane["name"], setting), *rule, setting == "size")
                for setting, rule in proposal.SETTINGS.items()
            ],
        )
        for lane in delivery.LANES
    ]
    riding = h("input", type="checkbox", name="ride-along", checked=bool(form["ride-along"]))
    return h(
        "form.panel",
        h("h2", "Start an experiment"),
        h("p.quiet", f"None is running: all {audience} visitors have the usual settings."),
        number("percent", "Share of visitors on trial, %", 1, 99),
        h(
            "fieldset",
            h("legend", "They get"),
            choice("single", "Single calls: one request a report"),
            choice("lanes", "Other lane settings"),
        ),
        h("div.lanes", lanes, h("label.tick", riding, "Reports ride along with reads")),
        h("button.primary", "Start"),
        method="post",
        action=frame.url(PATH, audience),
        novalidate=True,  # A browser could not show what is wrong with a hidden field.
    )
