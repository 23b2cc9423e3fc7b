"""XCS rules as text: `condition : action`.

Each side is bits, then intervals: `01#1 [0.2, 0.5] [#, 3] : 10 [30, 38]`. In a condition, `#` for a bound
leaves that end open, and `[#]` accepts any reading. `[34]` is short for `[34, 34]`.
"""

import itertools
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from animat.cfs.language.rule import Rule, read_pattern
from animat.cfs.language.vocabulary import Interval
from animat.cfs.layout import Layout, Port
from animat.cfs.xcs.population.actions import Actions, amounts_of, commanded
from animat.cfs.xcs.population.classifiers import Population
from animat.cfs.xcs.population.journal import Journal

_INTERVAL = re.compile(r"\[([^\[\]]*)\][\s,]*")


@dataclass(frozen=True)
class Parts:
    condition: str
    intervals: tuple[Interval, ...]  # one for each reading
    action: str
    amounts: tuple[Interval, ...]

    def __str__(self) -> str:
        parts = [
            self.condition,
            *map(_written, self.intervals),
            ":",
            self.action,
            *map(_written, self.amounts),
        ]
        return " ".join(filter(None, parts))

    def shape(self) -> str:
        """What rules must agree on to work together, in words."""
        sides = ((self.condition, self.intervals), (self.action, self.amounts))
        return " : ".join(shape_of(len(bits), len(intervals)) for bits, intervals in sides)


def shape_of(bits: int, intervals: int) -> str:
    counts = [f"{n} {noun}{'s' * (n != 1)}" for n, noun in ((bits, "bit"), (intervals, "interval")) if n]
    return " and ".join(counts) or "nothing"


def check_fits(rule: Rule, parts: Parts, layout: Layout) -> None:
    """Refuse a rule with other numbers of bits or reals than the robot, or with an action that it lacks."""
    inputs, effectors, amounts = layout.inputs, commanded(layout), amounts_of(layout)
    sensed = shape_of(sum(port.width for port in inputs), sum(len(port.reals) for port in inputs))
    needed = f"{sensed} : {shape_of(sum(port.width for port in effectors), len(amounts))}"
    action = rule.text.find(":") + 1
    if parts.shape() != needed:
        offset = action if parts.shape().startswith(f"{sensed} :") else 0
        raise rule.refuse(f"the rule is '{parts.shape()}' where '{needed}' is needed", offset)
    for port, bits in payloads(effectors, parts.action):
        if bits and int(bits, 2) >= len(port.commands):
            last = port.fields[0].values[-1][0]
            raise rule.refuse(f"there is no action {bits}; the last of {port.name} is {last}", action)
    for real, (low, high) in zip(amounts, parts.amounts):
        if low < real.low or high > real.high:
            raise rule.refuse(f"{real.name} should be from {real.low:g} to {real.high:g}", action)


def payloads(ports: Sequence[Port], joined: str) -> list[tuple[Port, str]]:
    """Each port with its share of a condition or an action."""
    starts = itertools.accumulate((port.width for port in ports), initial=0)
    return [(port, joined[start : start + port.width]) for port, start in zip(ports, starts)]


def parse(rule: Rule | str) -> Parts:
    rule = Rule(rule) if isinstance(rule, str) else rule
    if rule.text.count(":") != 1:
        raise rule.refuse("an XCS rule is 'condition : action', with one ':'", max(rule.text.rfind(":"), 0))
    colon = rule.text.index(":")
    parts = Parts(*_side(rule, 0, colon), *_side(rule, colon + 1, len(rule.text)))
    if "#" in rule.text[colon:]:
        raise rule.refuse("an XCS action cannot hold '#'", rule.text.index("#", colon))
    if not parts.action and not parts.amounts:
        raise rule.refuse("the action is missing", colon + 1)
    return parts


def _side(rule: Rule, start: int, stop: int) -> tuple[str, tuple[Interval, ...]]:
    position = rule.text.find("[", start, stop)
    position = stop if position < 0 else position
    bits, intervals = read_pattern(rule, start, position), []
    while position < stop:
        if not (found := _INTERVAL.match(rule.text, position, stop)):
            raise rule.refuse("expected an interval, such as [0.2, 0.5]; bits go before intervals", position)
        intervals.append(_interval(rule, found[1], position))
        position = found.end()
    return bits, tuple(intervals)


def _interval(rule: Rule, text: str, position: int) -> Interval:
    bounds = [bound.strip() for bound in text.split(",")]
    try:
        first, last = bounds * 2 if len(bounds) == 1 else bounds
        low, high = -math.inf if first == "#" else float(first), math.inf if last == "#" else float(last)
    except ValueError:
        low = high = math.nan
    if not all(bound == "#" or math.isfinite(number) for bound, number in zip(bounds * 2, (low, high))):
        raise rule.refuse(f"[{text:.40}] should be [low, high], each a number or #", position)
    if not low <= high:
        raise rule.refuse(f"[{text:.40}] should be [low, high], the lower first", position)
    return low, high


def _written(interval: Interval) -> str:
    low, high = ("#" if math.isinf(bound) else repr(bound).removesuffix(".0") for bound in interval)
    return f"[{low}]" if low == high else f"[{low}, {high}]"


def parts_in(table: Population | Journal, row: int, actions: Actions) -> Parts:
    bounds, readings = table.intervals.bounds(row), table.intervals.readings
    return Parts(
        table.conditions.text(row), bounds[:readings], actions.bits(table.command[row]), bounds[readings:]
    )
