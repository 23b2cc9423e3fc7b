"""The match set [M] and its prediction array."""

from animat.cfs.xcs.population.classifiers import NONE, Population
from animat.cfs.xcs.population.situation import Situation
from animat.jit.arrays import Floats, Ints, floats, ints
from animat.jit.bits import WORD, count_ones, lowest_one, shift_left, shift_right, without_lowest
from animat.jit.lanes import LANES, load, store
from animat.jit.random import Stream
from animat.jit.state import State, kernel, virtual

TINY = 1e-100  # stands in for a fitness or an accuracy of 0
TIE = 1e-9  # predictions this close, as a share, may differ only by the order of their sums


class MatchSet(State):
    """Forming it changes nothing in the population."""

    rules: Population
    situation: Situation
    bitmap: Ints
    members: Ints
    count: int
    last_id: int  # a slot with a later id has changed hands since
    predictions: Floats  # for each action, the mean of its advocates' predictions, weighted by fitness
    weights: Floats  # their total fitness, which is 0 only if there are none
    advocated: int  # how many actions have advocates
    best: int  # the first action with the highest prediction, or NONE

    def __init__(self, rules: Population) -> None:
        self.rules, self.situation = rules, Situation(rules.conditions.length, rules.intervals.count)
        self.bitmap, self.members = ints(LANES), ints(rules.draft + LANES)
        self.predictions, self.weights = floats(rules.actions.count), floats(rules.actions.count)

    @virtual
    @kernel
    def form(self) -> None:
        self.match()
        self.predict()

    def match(self) -> None:
        rules, bitmap, members, count = self.rules, self.bitmap, self.members, 0
        for block in range(len(rules.index.rejects)):
            matching = rules.index.matching(block, self.situation.bits, 0)
            store(bitmap, 0, matching & load(rules.occupied, block * LANES))
            for word in range(LANES):
                first, found = (block * LANES + word) * WORD, bitmap[word]
                if rules.intervals.readings:
                    found = self.within_intervals(first, found)
                end = count + count_ones(found)
                # Write four at a time, even past the last: that is quicker than a mispredicted branch.
                while True:
                    for place in range(4):
                        members[count + place] = first + lowest_one(found)
                        found = without_lowest(found)
                    count += 4
                    if found == 0:
                        break
                count = end
        self.count, self.last_id = count, rules.last_id

    def within_intervals(self, first: int, candidates: int) -> int:
        accepted = 0
        for offset in range(0, WORD, LANES):
            if shift_right(candidates, offset) & 255:
                eight = self.rules.intervals.matching(first + offset, self.situation.reals)
                accepted |= shift_left(eight, offset)
        return candidates & accepted

    def predict(self) -> None:
        rules, predictions, weights = self.rules, self.predictions, self.weights
        for action in range(len(weights)):
            predictions[action] = weights[action] = 0.0
        for member in range(self.count):
            rule = self.members[member]
            first, probes = rules.command[rule] * rules.actions.probes, rules.probes[rule]
            weight = rules.fitness[rule] + TINY
            while probes:
                action = first + lowest_one(probes)
                predictions[action] += rules.prediction[rule] * weight
                weights[action] += weight
                probes = without_lowest(probes)
        self.advocated, self.best = 0, NONE
        for action in range(len(weights)):
            if weights[action] > 0:
                predictions[action] /= weights[action]
                self.advocated += 1
                if self.best == NONE or predictions[action] > predictions[self.best]:
                    self.best = action

    def best_prediction(self) -> float:
        return 0.0 if self.best == NONE else self.predictions[self.best]

    def random_action(self, stream: Stream) -> int:
        """One of the actions that have advocates. There must be such a one."""
        while True:
            action = stream.below(len(self.weights))
            if self.weights[action] > 0:
                return action

    def best_action(self, stream: Stream) -> int:
        """Ties go at random. Otherwise the first action would win wherever nothing is known yet."""
        chosen, ties = self.best, 1
        for action in range(self.best + 1, len(self.weights)):
            if self.predictions[action] == self.predictions[self.best] and self.weights[action] > 0:
                ties += 1
                chosen = action if stream.below(ties) == 0 else chosen
        return chosen

    def first_best_action(self) -> int:
        """The same choice for the same rules, whichever slots they are in."""
        best = self.predictions[self.best]
        for action in range(self.best):
            if self.weights[action] > 0 and self.predictions[action] >= best - TIE * abs(best):
                return action
        return self.best

    def unadvocated_action(self, draw: int) -> int:
        """The action that a draw picks among those with no advocates. There must be such a one."""
        skipped = draw % (len(self.weights) - self.advocated)
        for action in range(len(self.weights)):
            skipped -= not self.weights[action] > 0
            if skipped < 0:
                return action
        return 0

    def prediction_array(self) -> tuple[float | None, ...]:
        pairs = zip(self.predictions.tolist(), self.weights.tolist())
        return tuple(prediction if weight else None for prediction, weight in pairs)
