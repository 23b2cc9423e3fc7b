"""The notation of XCS's rules, as rule files use it, and the table that Wilson prints."""

import dataclasses
import math
from collections.abc import Sequence
from decimal import Decimal

from animat.cfs.language.notation import NEEDS_A_ROBOT, Notation, Sentence
from animat.cfs.language.rule import Rule
from animat.cfs.language.vocabulary import impossible_value
from animat.cfs.layout import Layout
from animat.cfs.xcs.population.figures import Figures
from animat.cfs.xcs.text.condenser import XcsCondenser
from animat.cfs.xcs.text.notation import Parts, check_fits, parse, payloads
from animat.cfs.xcs.text.ranking import ranked
from animat.cfs.xcs.text.sentences import halves, read_sentence


class XcsNotation(Notation):
    condenser = XcsCondenser
    columns = ("RULE", "PRED", "ERR", "FITN", "NUM", "GEN", "ASIZ", "EXPER", "TST", "USES")

    def expand(self, rules: Sequence[Rule], layout: Layout | None) -> list[Rule]:
        read: list[Parts] = []
        for rule in rules:
            if layout:
                read.append(read_sentence(rule, layout) if rule.in_words else parse(rule))
                check_fits(rule, read[-1], layout)
                continue
            if rule.in_words:
                raise rule.refuse(NEEDS_A_ROBOT)
            read.append(parse(rule))
            if read[-1].shape() != read[0].shape():
                raise rule.refuse(f"the rule is '{read[-1].shape()}', but the first is '{read[0].shape()}'")
        return [dataclasses.replace(rule, text=str(parts)) for rule, parts in zip(rules, read)]

    def in_order(self, rules: Sequence[Rule], layout: Layout) -> tuple[list[Rule], dict[str, str]]:
        return ranked(rules, layout), {}

    def flaw(self, rule: Rule, layout: Layout) -> str | None:
        parts, readings = parse(rule), (real for port in layout.inputs for real in port.reals)
        causes = [impossible_value(*asked) for asked in payloads(layout.inputs, parts.condition)]
        causes += [
            f"{real.name} is always from {real.low:g} to {real.high:g} {real.unit}".rstrip()
            for real, (low, high) in zip(readings, parts.intervals)
            if low > real.high or high < real.low
        ]
        return next((f"this rule can never match: {cause}" for cause in causes if cause), None)

    def sentence(self, rule: Rule, layout: Layout | None) -> Sentence:
        return halves(rule, layout)

    def cells(self, rules: Sequence[Rule], layout: Layout | None) -> list[tuple[str, ...]]:
        ranges = [(r.low, r.high) for port in layout.inputs for r in port.reals] if layout else []
        read = [(parse(rule), Figures.read(rule)) for rule in rules]
        # An error decays for ever; far below the largest prediction, it reads better as 0.
        places = 5 - Decimal(max((abs(figures.prediction) for _, figures in read), default=0)).adjusted()
        return [
            (
                str(parts),
                f"{round(figures.prediction, places) + 0.0:.4g}",
                f"{round(figures.error, places):.3g}",
                f"{round(figures.fitness, 3):g}",
                str(figures.numerosity),
                f"{generality(parts, ranges):.2f}",
                f"{figures.action_set_size:.1f}",
                str(figures.experience),
                str(figures.time_stamp),
                str(figures.uses),
            )
            for parts, figures in read
        ]

    def influence(self, rule: Rule, layout: Layout | None) -> tuple[float, ...]:
        """Fitness is a rule's weight in its action's prediction. Without uses, copies show what matters."""
        figures = Figures.read(rule)
        return figures.uses * figures.fitness, figures.experience > 0, figures.numerosity


def generality(parts: Parts, ranges: list[tuple[float, float]]) -> float:
    """The mean share of each input that a condition leaves free. With no ranges, an open end counts half."""
    shares = [float(symbol == "#") for symbol in parts.condition]
    if len(ranges) == len(parts.intervals):
        for (low, high), (least, most) in zip(parts.intervals, ranges):
            shares.append(max(0.0, min(high, most) - max(low, least)) / (most - least) if most > least else 1)
    else:
        shares += [(math.isinf(low) + math.isinf(high)) / 2 for low, high in parts.intervals]
    return sum(shares) / len(shares) if shares else 1.0
