"""Lower Holland's rules and XCS's to a `Table`."""

import math
from dataclasses import replace
from itertools import accumulate, pairwise

from pydantic import ValidationError

from animat.app.export.table import Board, Row, Table
from animat.cfs.holland import storage
from animat.cfs.holland.notation import Condition, specificity_of
from animat.cfs.holland.settings import USUAL_PLACES
from animat.cfs.language.vocabulary import overlap
from animat.cfs.layout import Layout
from animat.cfs.rulefile import Rule, RuleFile
from animat.cfs.xcs.performance.match_set import TINY
from animat.cfs.xcs.population.actions import Actions, commanded
from animat.cfs.xcs.population.figures import Figures
from animat.cfs.xcs.settings import XcsSettings
from animat.cfs.xcs.text.notation import parse
from animat.files.errors import InputError

BID_RATIO = 0.1  # Any other would scale all bids alike.


def lower(file: RuleFile, layout: Layout, places: int | None = None) -> Table:
    """`places` is the room on Holland's message list, if it is not the default."""
    return (_xcs(file, layout) if file.kind == "xcs" else _holland(file, layout, places)).simplified()


def _words(rule: Rule, file: RuleFile) -> str:
    return str(file.notation.sentence(rule, file.layout)) + f"  ({rule.comment})" * bool(rule.comment)


def _one_message(layout: Layout) -> list[tuple[str, int, int]]:
    return [("", 0, sum(port.width for port in layout.inputs))]


def _holland(file: RuleFile, layout: Layout, places: int | None) -> Table:
    options = storage.options_of(file)
    if options.get("economy") == "textbook":
        cause = "the textbook's rules, and those of release 0.1, choose by chance even when frozen"
        raise InputError(f"{cause}; run `animat condense` first", file.source)
    rows = [
        Row(
            _words(rule, file),
            entry.classifier.conditions,
            entry.classifier.action,
            BID_RATIO * max(entry.strength, 0.0) * specificity_of(entry.classifier, layout),
        )
        for rule, entry in zip(file.rules, storage.read_entries(file, layout.length))
    ]
    edges = pairwise(accumulate((port.width for port in layout.inputs), initial=0))
    firsts = accumulate((len(port.commands) for port in layout.outputs), initial=0)
    table = Table(
        "sum",
        rows,
        [(layout.tag(number), start, stop) for number, (start, stop) in enumerate(edges)],
        [range(first, stop) for first, stop in pairwise(firsts)],
        list(layout.outputs),
        [(effector, 1) for effector in range(len(layout.outputs))],
    )
    effectors = [
        (layout.tag(number), port) for number, port in enumerate(layout.ports) if port.role == "output"
    ]
    spellings = [f"{tag}{n:0{port.width}b}" for tag, port in effectors for n in range(len(port.commands))]
    places = places or max(USUAL_PLACES, len(spellings) + len(layout.inputs) + 1)
    actions = {str(row.action) for row in rows}
    commands = {
        action: n for action in actions for n, bits in enumerate(spellings) if action.startswith(bits)
    }
    if (others := actions - commands.keys()) or places < len(spellings):
        memory, passing = options.get("memory") == "yes", sum("#" in action for action in others)
        kept = 1 if memory or not others else places if passing else min(len(others), places)
        offered = len(others) + passing * (len(layout.inputs) + kept - 1)
        patterns = ([bits.ljust(layout.length, "#") for bits in x] for x in (spellings, dict(effectors)))
        return replace(table, board=Board(next(patterns), next(patterns), places, memory, kept, offered))
    rows = [replace(row, action=commands[str(row.action)]) for row in rows]
    joined = [replace(row, conditions=(both,)) for row in rows if (both := _joined(row.conditions, layout))]
    if len(joined) < len(rows):
        return replace(table, rows=rows)
    return replace(table, rows=joined, messages=_one_message(layout))


def _joined(conditions: tuple[Condition, ...], layout: Layout) -> Condition | None:
    """Conditions as one over the observation's bits, if each is a plain test of one detector's message."""
    payloads = {layout.tag(number): "#" * port.width for number, port in enumerate(layout.inputs)}
    for condition in conditions:
        tag, rest = condition.pattern[: layout.tag_width], condition.pattern[layout.tag_width :]
        if not condition.negated and not condition.pattern.strip("#"):
            continue
        if condition.negated or tag not in payloads or "1" in rest[len(payloads[tag]) :]:
            return None
        if (both := overlap(payloads[tag], rest[: len(payloads[tag])])) is None:
            return None
        payloads[tag] = both
    return Condition("".join(payloads.values()))


def _xcs(file: RuleFile, layout: Layout) -> Table:
    """One channel, whose action is a command for each effector and then a probe."""
    probes = file.options.get("probes", XcsSettings().probes)
    try:
        actions = Actions(layout, XcsSettings.model_validate({"probes": probes}).probes)
    except ValidationError:
        raise InputError(f"@option probes cannot be '{probes}'", file.source) from None
    points, ports, rows = actions.points.tolist(), commanded(layout), []
    firsts = {actions.bits(choice): choice * len(points) for choice in range(actions.commands)}
    for rule in file.rules:
        parts, figures = parse(rule), Figures.read(rule)
        # A rule votes for the probes inside its amounts or, if there are none, for the nearest.
        misses = [
            sum(max(low - x, x - high, 0.0) for x, (low, high) in zip(p, parts.amounts)) for p in points
        ]
        least = min(misses)
        rows.append(
            Row(
                _words(rule, file),
                (Condition(parts.condition),),
                firsts[parts.action],
                figures.prediction,
                figures.fitness + TINY,
                parts.intervals,
                sum(1 << probe for probe, miss in enumerate(misses) if miss == least),
                parts.amounts,
            )
        )
    counts = [len(port.commands) for port in ports]
    orders = [(0, math.prod(counts[effector + 1 :]) * len(points)) for effector in range(len(ports))]
    return Table(
        "mean", rows, _one_message(layout), [range(actions.count)], ports, orders, actions.amounts, points
    )
