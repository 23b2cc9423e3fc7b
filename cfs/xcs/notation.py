"""XCS rules as text: `condition : action`.

Each side is bits, then intervals: `01#1 [0.2, 0.5] [#, 3] : 10 [30, 38]`. In a condition, `#` for a bound
leaves that end open, and `[#]` accepts any reading. `[34]` is short for `[34, 34]`.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from animat.cfs.layout import Layout, Port, Real
from animat.cfs.rulefile import Rule, read_pattern
from animat.cfs.xcs.actions import amounts_of, commanded

Interval = tuple[float, float]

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


def sentence(text: str, layout: Layout | None = None) -> str:
    """A rule in words, with the layout's names if there is one."""
    parts = parse(text)
    if layout is None:
        conditions = [f"the input is {parts.condition}"] if parts.condition.strip("#") else []
        actions = [f"action {parts.action}"] if parts.action else []
        readings = [Real(f"reading {n + 1}", 0, 1) for n in range(len(parts.intervals))]
        amounts = [Real(f"amount {n + 1} is", 0, 1) for n in range(len(parts.amounts))]
    else:
        conditions, actions = (
            _phrases(layout.inputs, parts.condition),
            _phrases(commanded(layout), parts.action),
        )
        readings, amounts = [real for port in layout.inputs for real in port.reals], amounts_of(layout)
    conditions += [f"{r.name} is {words}" for r, words in _ranges(readings, parts.intervals)]
    actions += [f"{r.name} {words}" for r, words in _ranges(amounts, parts.amounts)]
    opening = f"If {' and '.join(conditions)}, then" if conditions else "Always"
    return f"{opening} {' and '.join(actions) or f'action {parts.action}'}."


def _phrases(ports: Sequence[Port], pattern: str) -> list[str]:
    phrases = []
    for port in ports:
        phrases += port.words(pattern[: port.width])
        pattern = pattern[port.width :]
    return phrases


def _ranges(reals: Sequence[Real], intervals: Sequence[Interval]) -> Iterable[tuple[Real, str]]:
    for real, (low, high) in zip(reals, intervals):
        if math.isfinite(low) and math.isfinite(high):
            words = f"{low:g}" if low == high else f"{low:g} to {high:g}"
        elif math.isfinite(low) or math.isfinite(high):
            words = f"at least {low:g}" if math.isfinite(low) else f"at most {high:g}"
        else:
            continue
        yield real, f"{words} {real.unit}".rstrip()
