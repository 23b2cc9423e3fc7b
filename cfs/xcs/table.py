"""A population as Wilson prints it."""

import math
from decimal import Decimal

from animat.cfs.rulefile import RuleFile
from animat.cfs.xcs.figures import Figures
from animat.cfs.xcs.notation import Parts, parse

COLUMNS = ("RULE", "PRED", "ERR", "FITN", "NUM", "GEN", "ASIZ", "EXPER", "TST")


def wilson_table(file: RuleFile) -> list[tuple[str, ...]]:
    """One row of `COLUMNS` for each rule, the most numerous first."""
    ranges = [(r.low, r.high) for port in file.layout.inputs for r in port.reals] if file.layout else []
    rules = [(parse(rule), Figures.read(rule)) for rule in file.rules]
    # An error decays for ever; far below the largest prediction, it reads better as 0.
    places = 5 - Decimal(max((abs(figures.prediction) for _, figures in rules), default=0)).adjusted()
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
        )
        for parts, figures in sorted(rules, key=lambda rule: -rule[1].numerosity)
    ]


def generality(parts: Parts, ranges: list[tuple[float, float]]) -> float:
    """The mean share of each input that a condition leaves free. With no ranges, an open end counts half."""
    shares = [float(symbol == "#") for symbol in parts.condition]
    if len(ranges) == len(parts.intervals):
        for (low, high), (least, most) in zip(parts.intervals, ranges):
            shares.append(max(0.0, min(high, most) - max(low, least)) / (most - least) if most > least else 1)
    else:
        shares += [(math.isinf(low) + math.isinf(high)) / 2 for low, high in parts.intervals]
    return sum(shares) / len(shares) if shares else 1.0
