"""From the steps that a rule list took to a short rule file."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from animat.cfs.condensing.comparison import Steps
from animat.cfs.condensing.condenser import Condenser
from animat.cfs.condensing.decision_list import Entry, Problem, fit
from animat.cfs.rulefile import Rule, RuleFile

MAX_EXAMPLES = 12_000  # different ones; the time to fit grows with their number


class Fitter:
    """It keeps the steps that it has been given, and each fit starts from the lists of the one before."""

    def __init__(self, condenser: Condenser, agreement: float, limit: int) -> None:
        self.condenser, self.agreement, self.limit = condenser, agreement, limit
        self.steps: list[Steps] = []  # one for each example, in one part once there are any
        self.weights = np.zeros(0)
        self.lists: dict[int, list[Entry]] = {}  # by channel
        self.disagreement = 0.0  # of the latest fit, as a share of the weight

    def add(self, steps: Steps, weights: NDArray[np.float64]) -> None:
        """Weights are whole numbers. Steps that pass the same tests and chose alike become one example."""
        steps, weights = Steps.joined([*self.steps, steps]), np.concatenate([self.weights, weights])
        tables = [self._passes(steps), *(channel.right for channel in self.condenser.channels(steps))]
        packed = np.ascontiguousarray(np.packbits(np.hstack(tables), axis=1))
        _, firsts, groups = np.unique(packed.view(f"V{packed.shape[1]}")[:, 0], True, True)
        self.steps, self.weights = [steps.take(firsts)], np.bincount(groups, weights).astype(float)

    def fit(self) -> RuleFile:
        condenser, rules, self.disagreement = self.condenser, [], 0.0
        steps, weights = self._sample()
        passes = self._passes(steps)
        channels = condenser.channels(steps)
        for number, channel in enumerate(channels):
            problem = Problem(passes, channel.right, channel.possible, weights)
            agreement = 1 - (1 - self.agreement) / len(channels)
            self.lists[number] = entries = fit(problem, agreement, self.limit, self.lists.get(number))
            self.disagreement += problem.errors(entries) / problem.total
            rules += [condenser.write(number, entry) for entry in entries]
        file = condenser.file(rules)
        return dataclasses.replace(
            file, rules=tuple(_captioned(file, *rule) for rule in enumerate(file.rules, 1))
        )

    def _passes(self, steps: Steps) -> NDArray[np.bool_]:
        """[step, test], with each test's column in one piece, as the search reads them."""
        return np.array([self.condenser.outcome(test, steps) for test in self.condenser.tests], bool).T

    def _sample(self) -> tuple[Steps, NDArray[np.float64]]:
        (steps,), weights = self.steps, self.weights
        if len(steps) <= MAX_EXAMPLES:
            return steps, weights
        # Keep one example in every so much weight: heavy ones all stay, and light ones stand for their like.
        stride = 2
        while np.count_nonzero(kept := np.diff(np.cumsum(weights) // stride, prepend=0)) > MAX_EXAMPLES:
            stride += 1 + stride // 4
        return steps.take(np.flatnonzero(kept)), kept[kept > 0]


def _captioned(file: RuleFile, number: int, rule: Rule) -> Rule:
    """The rule with its sentence in a comment above it."""
    sentence = file.notation.sentence(Rule(rule.text), file.layout)
    return dataclasses.replace(rule, id=number, above=("", f"; {' '.join(sentence.text.split())}"))
