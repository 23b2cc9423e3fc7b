"""Strengths under which the first rule of a list that matches decides."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Sequence

from animat.cfs.holland.classifiers import MAX_STRENGTH
from animat.cfs.holland.notation import Classifier, parse, specificity_of
from animat.cfs.language.notation import TOO_DEEP
from animat.cfs.language.rule import Rule
from animat.cfs.layout import Layout

MARGIN = 1.05  # by which a rule outbids its rivals; wide enough for 32-bit arithmetic too


def ranked(rules: Sequence[Rule], layout: Layout) -> list[Rule]:
    """Bids for one message add up, so a rule outbids all the later rivals that could match with it."""
    classifiers = [parse(rule) for rule in rules]
    needs = [_needs(classifier, layout) for classifier in classifiers]
    bids, found = [0.0] * len(rules), list(rules)
    for place in reversed(range(len(rules))):
        (zeros, ones), action = needs[place], classifiers[place].action
        tag, rivals = action[: layout.tag_width], defaultdict[str, float](float)
        for later in range(place + 1, len(rules)):
            other = classifiers[later].action
            can_meet = not (zeros & needs[later][1] or ones & needs[later][0])
            if can_meet and other.startswith(tag) and (other != action or "#" in action):
                rivals[other] += bids[later]
        # An action with a `#` may post the same message as any other, and then their bids add up.
        fixed = [bid for other, bid in rivals.items() if "#" not in other]
        beaten = max(fixed, default=0.0) + sum(bid for other, bid in rivals.items() if "#" in other)
        specificity = specificity_of(classifiers[place], layout)
        strength = float(math.floor(MARGIN * beaten / specificity) + 1)
        if strength > MAX_STRENGTH:
            raise rules[place].refuse(TOO_DEEP)
        bids[place] = strength * specificity
        figure = {"strength": int(strength) if strength < 1e15 else strength}
        found[place] = dataclasses.replace(rules[place], figures=figure | dict(rules[place].figures))
    return found


def _needs(classifier: Classifier, layout: Layout) -> tuple[int, int]:
    """The bits of the detectors' messages, joined, that a rule needs to be 0, and those that must be 1."""
    zeros = ones = 0
    for condition in classifier.conditions:
        port = layout.port_of(condition.pattern)
        if port and port.role == "input" and not condition.negated:
            shift = layout.length * int(condition.pattern[: layout.tag_width], 2)
            zeros |= int(condition.pattern.translate(str.maketrans("01#", "100")), 2) << shift
            ones |= int(condition.pattern.replace("#", "0"), 2) << shift
    return zeros, ones
