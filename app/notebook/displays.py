"""What a simulation, a result, a rule list, a cycle's record and a sweep each look like in a notebook."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, fields
from functools import singledispatch
from itertools import groupby, islice
from typing import Any

from animat.app.estimates import UNITS, interval, median, span_title
from animat.app.notebook.html import MAX_ROWS, Captioned, drawing, picture, side_by_side, table, title
from animat.app.report.charts import COLOURS, chart
from animat.app.report.markup import Content, Markup, joined, tag
from animat.app.rule_table import rule_table
from animat.cfs.holland.records.record import HollandRecord
from animat.cfs.reasons import Why
from animat.cfs.rulefile import RuleFile
from animat.cfs.xcs.records.record import XcsRecord
from animat.interfaces.metrics import WINDOW
from animat.scenarios.runs.result import Figures, Result
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.sweeps.curves import Course
from animat.scenarios.sweeps.findings import SPANS, Series
from animat.scenarios.sweeps.record import Record
from animat.scenarios.sweeps.sweeping import Sweep

PICTURE = (380, 380)
CHARTS = 2  # of the metrics that a world lists first, which show learning best
SWEEP_METRICS = 4


def to_html(thing: Any) -> Markup:
    return tag("div", joined(_display(thing)))


@singledispatch
def _display(record: Any) -> Content:
    """Any other learner's record, field by field."""
    rows = [(field.name, getattr(record, field.name)) for field in fields(record)]
    return title(type(record).__name__), table(("", "value"), rows, len(rows))


@_display.register
def _simulation(simulation: Simulation) -> Content:
    from animat.app.viewer.painter import Painter  # pygame is loaded only to draw

    scenario, agents = simulation.scenario, simulation.agents
    totals = {agent.name: simulation.totals(robot) for robot, agent in enumerate(agents[:MAX_ROWS])}
    world = picture(Painter(simulation).rgb_array(PICTURE), "The world now")
    remark = f"seed {scenario.seed}, step {simulation.steps:,} of {scenario.steps:,}"
    why = tag("p", simulation.why().text) if simulation.steps else None
    return title(scenario.name, remark), side_by_side(world, _totals(totals, len(agents))), why


@_display.register
def _why(why: Why) -> Content:
    supposing = [f"with {', '.join(map(' '.join, why.instead.items()))}"] * bool(why.instead)
    rows = ([name, bid, *[why.bids_instead.get(name)] * len(supposing)] for name, bid in why.bids.items())
    return title(why.text), table(("command", "bid", *supposing), rows, len(why.bids)) if why.bids else None


@_display.register
def _result(result: Result) -> Content:
    agents, windows = result.agents[: len(COLOURS)], result.steps // WINDOW
    series = [Series(0, robot, agent.name, agent.name, windows) for robot, agent in enumerate(agents)]
    course = Course(series, [Record(seed=result.seed, result=result)])
    totals = {agent.name: agent.totals for agent in result.agents[:MAX_ROWS]}
    return (
        title(result.scenario, f"seed {result.seed}, {result.steps:,} steps, digest {result.digest}"),
        _curves(series, {0: course}, list(agents[0].totals)),
        _totals(totals, len(result.agents)),
    )


def _totals(totals: Mapping[str, Figures], robots: int) -> Content:
    metrics = list(dict.fromkeys(name for figures in totals.values() for name in figures))
    if robots == 1:
        (figures,) = totals.values()
        known = [(name, value) for name, value in figures.items() if value is not None]
        return table(("", "total"), known, len(known))
    rows = ([name, *map(figures.get, metrics)] for name, figures in totals.items())
    return table(("totals", *metrics), rows, robots)


def _curves(series: Sequence[Series], courses: Mapping[int, Course], metrics: Sequence[str]) -> Content:
    def charts() -> Iterator[Content]:
        for metric in metrics:
            found = (
                (colour, courses[s.variant].curve(s.robot, metric)) for colour, s in zip(COLOURS, series)
            )
            if curves := {colour: curve for colour, curve in found if curve}:
                yield title(metric, "in each 1,000 steps"), drawing(chart(curves, {}), f"{metric} over time")

    shown = list(islice(charts(), CHARTS))
    keys = (
        (tag("span", "■ ", style=f"color:{colour}"), f"{s.label}\u2003") for colour, s in zip(COLOURS, series)
    )
    return side_by_side(*shown), tag("p", keys) if shown and len(series) > 1 else None


@_display.register
def _sweep(sweep: Sweep) -> Iterator[Content]:
    findings, failed = sweep.findings, len(sweep.findings.failures)
    yield title(sweep.scenario.name, f"{len(sweep):,} runs" + f", of which {failed:,} failed" * bool(failed))
    charted = findings.series[: len(COLOURS)]
    courses = {
        variant: Course(list(robots), sweep.folder.records(variant))
        for variant, robots in groupby(charted, key=lambda series: series.variant)
    }
    yield _curves(charted, courses, findings.metrics("final"))
    for span in filter(findings.metrics, SPANS):
        metrics = findings.metrics(span)[:SWEEP_METRICS]
        rows = ([s.label, *(_estimate(s, span, metric) for metric in metrics)] for s in findings.series)
        yield title(f"{span_title(span, sweep.rooms)}.", f"Medians, with 95% intervals. {UNITS}")
        yield table(("", *metrics), rows, len(findings.series))


def _estimate(series: Series, span: str, metric: str) -> str:
    found = series.estimates.get((span, metric))
    return f"{median(found)} ({interval(found)})".removesuffix(" ()") if found else ""


@_display.register
def _rules(file: RuleFile) -> Content:
    leaders = rule_table(file, MAX_ROWS)
    first, *others = leaders.columns
    rows = (
        (row.id, Captioned(row.cells[0], row.sentence), *map(row.value, range(1, len(row.cells))))
        for row in leaders.rows
    )
    heading = title(
        f"{len(file.rules):,} {file.kind} rule{'s' * (len(file.rules) != 1)}", "with the leaders first"
    )
    return heading, table(("id", f"{first}, and in words", *others), rows, len(file.rules))


@_display.register
def _holland_cycle(record: HollandRecord) -> Iterator[Content]:
    matches = sorted(record.matches, key=lambda match: -match.bid)
    parts: dict[str, tuple[Sequence[str], Sequence[Sequence[Any]]]] = {
        "Message list": (
            ("message", "posted by"),
            [(m.bits, m.poster or "outside") for m in record.messages],
        ),
        "Matching": (
            ("id", "rule", "strength", "specificity", "bid"),
            [(m.rule, m.text, m.strength, m.specificity, m.bid) for m in matches],
        ),
        "Auction": (
            ("message", "meaning", "bid", "won a place", "offered by"),
            [
                (p.message, p.meaning * (p.meaning != p.message), p.bid, p.won, p.partners)
                for p in record.pools
            ],
        ),
        "Effectors": (
            ("effector", "command", "at random"),
            [(d.port, d.chosen, d.at_random or d.explored) for d in record.decisions],
        ),
        "Bucket brigade": (("payer", "payee", "amount"), [astuple(paid) for paid in record.transfers]),
        "Bucket brigade, for the rules that acted together": (
            ("channel", "rules", "reward", "income", "profit"),
            [(s.port, len(s.shares), s.reward, s.income, s.profit) for s in record.settlements],
        ),
        "Births": (("id", "rule", "origin"), [(b.rule, b.text, b.origin) for b in record.births]),
        "Deaths": (("id", "rule", "cause"), [(d.rule, d.text, d.cause) for d in record.deaths]),
    }
    for heading, (columns, rows) in parts.items():
        if rows:
            yield title(heading), table(columns, rows, len(rows))
    if not matches:
        yield title("No rule was satisfied.")


@_display.register
def _xcs_cycle(record: XcsRecord) -> Content:
    choices = enumerate(zip(record.actions, record.prediction_array))
    chosen = "at random" if record.at_random else "yes"
    rows = ((action, prediction, chosen * (n == record.action)) for n, (action, prediction) in choices)
    sets = [
        (name.replace("_", " "), len(ids), ids)
        for name in ("match_set", "action_set", "births", "deaths")
        if (ids := getattr(record, name))
    ]
    return (
        title("Input", " ".join([record.situation, *(f"{reading:.4g}" for reading in record.readings)])),
        table(("action", "prediction", "chosen"), rows, len(record.actions)),
        table(("", "rules", "ids"), sets, len(sets)),
    )
