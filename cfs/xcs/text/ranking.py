"""Figures under which the first rule of a list that matches decides."""

import dataclasses
from collections.abc import Sequence

from animat.cfs.language.notation import TOO_DEEP
from animat.cfs.language.rule import Rule
from animat.cfs.language.vocabulary import overlap
from animat.cfs.layout import Layout
from animat.cfs.xcs.text.notation import Parts, parse

MAX_DIGITS = 90  # between the highest fitness and the lowest, which must stay well above what stands for 0


def ranked(rules: Sequence[Rule], layout: Layout) -> list[Rule]:
    """A rule's prediction is its rank, one more than that of any later rival that could match with it.

    An action's prediction is a mean weighted by fitness, so fitness falls steeply with each rank.
    """
    parts, ranks = [parse(rule) for rule in rules], [1] * len(rules)
    for place, own in reversed([*enumerate(parts)]):
        for later, other in enumerate(parts[place + 1 :], place + 1):
            rival = (own.action, own.amounts) != (other.action, other.amounts)
            if rival and ranks[later] >= ranks[place] and _can_meet(own, other):
                ranks[place] = ranks[later] + 1
    step = len(str(2 * max(map(ranks.count, ranks))))  # a power of ten, over twice the rules of a rank
    if step * max(ranks) > MAX_DIGITS:
        raise rules[ranks.index(max(ranks))].refuse(TOO_DEEP)
    figures = ({"prediction": rank, "fitness": float(f"1e{step * (rank - max(ranks))}")} for rank in ranks)
    return [dataclasses.replace(rule, figures=own | dict(rule.figures)) for rule, own in zip(rules, figures)]


def _can_meet(rule: Parts, other: Parts) -> bool:
    pairs = zip(rule.intervals, other.intervals)
    shared = all(max(mine[0], theirs[0]) <= min(mine[1], theirs[1]) for mine, theirs in pairs)
    return shared and overlap(rule.condition, other.condition) is not None
