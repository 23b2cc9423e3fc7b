"""Layouts for XCS with no robot: one input port and one output port."""

import math
import numbers
from collections.abc import Iterable, Sequence

from animat.cfs.language.vocabulary import Interval
from animat.cfs.layout import Field, Layout, Port, Real, width_for
from animat.cfs.rulefile import RuleFile
from animat.cfs.xcs.population.actions import MAX_ACTIONS
from animat.cfs.xcs.text.notation import parse
from animat.files.errors import InputError


def plain_layout(
    bits: int, readings: Sequence[Interval], actions: int, amounts: Sequence[Interval]
) -> Layout:
    if not isinstance(bits, numbers.Integral) or bits < 0 or not (bits or len(readings)):
        raise InputError(f"bits is {bits!r}; an input needs a whole number of bits, or readings, or both")
    if not isinstance(actions, numbers.Integral) or not (0 if len(amounts) else 1) <= actions <= MAX_ACTIONS:
        raise InputError(f"actions is {actions!r}; give a whole number from 1 to {MAX_ACTIONS:,}, or amounts")
    sensed = Port(
        "input", "input", (Field("the input", int(bits)),) if bits else (), _reals("reading", readings)
    )
    width = width_for(int(actions))
    outputs = [Port.for_commands("action", [f"{n:0{width}b}" for n in range(actions)])] if actions else []
    if len(amounts):
        outputs.append(Port.for_commands("amounts", (), _reals("amount", amounts)))
    return Layout.joining([sensed], outputs)


def _reals(noun: str, ranges: Sequence[Interval]) -> tuple[Real, ...]:
    try:
        reals = tuple(Real(f"{noun} {n}", float(low), float(high)) for n, (low, high) in enumerate(ranges, 1))
    except (TypeError, ValueError):
        raise InputError(f"{noun}s should be a list of (low, high) pairs") from None
    for real in reals:
        if not 1e-100 <= real.high - real.low <= 1e100:
            raise InputError(
                f"{real.name} has the range {real.low} to {real.high}; it should rise, by 1e-100 to 1e100"
            )
    return reals


def layout_for_rules(file: RuleFile) -> Layout:
    """The layout that a file of bare rules implies. Each range is what the rules' bounds span."""
    if not file.rules:
        raise InputError("holds no rules", file.source)
    rules = [parse(rule) for rule in file.rules]
    first = rules[0]
    readings = [_span(rule.intervals[n:][:1] for rule in rules) for n in range(len(first.intervals))]
    amounts = [_span(rule.amounts[n:][:1] for rule in rules) for n in range(len(first.amounts))]
    try:
        return plain_layout(
            len(first.condition), readings, 2 ** len(first.action) * bool(first.action), amounts
        )
    except InputError as error:
        raise file.rules[0].refuse(str(error)) from None


def _span(found: Iterable[tuple[Interval, ...]]) -> Interval:
    bounds = [bound for intervals in found for ends in intervals for bound in ends if math.isfinite(bound)]
    low, high = min(bounds, default=0.0), max(bounds, default=1.0)
    return (low, high) if low < high else (low - 1, high + 1)
