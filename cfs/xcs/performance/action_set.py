"""The action set [A]: the matching rules that advocate the chosen action."""

from animat.cfs.message_list import MessageList
from animat.cfs.xcs.performance.match_set import MatchSet
from animat.cfs.xcs.population.classifiers import Population
from animat.cfs.xcs.population.figures import MAX_COUNT
from animat.cfs.xcs.population.situation import Situation
from animat.jit.arrays import Floats, Ints, floats, ints
from animat.jit.bits import shift_right
from animat.jit.random import Stream
from animat.jit.state import State, bounded


class ActionSet(State):
    saved = ("situation", "members", "count", "last_id")

    rules: Population
    situation: Situation
    members: Ints
    count: int = bounded(0, lambda self: self.rules.draft)
    last_id: int = bounded(0, MAX_COUNT)
    scratch: Floats  # one number for each member

    def __init__(self, rules: Population) -> None:
        self.rules, self.situation = rules, Situation(rules.conditions.length, rules.intervals.count)
        self.members, self.scratch = ints(rules.draft + 1), floats(rules.draft)

    def restored(self) -> None:
        members = self.members[: self.count].tolist()
        if len(set(members)) < len(members) or not all(0 <= rule < self.rules.draft for rule in members):
            raise ValueError("members should be different rules")

    def form(self, matched: MatchSet, command: int, probe: int) -> None:
        rules, members, count = self.rules, self.members, 0
        for member in range(matched.count):
            members[count] = rule = matched.members[member]
            count += (rules.command[rule] == command) & shift_right(rules.probes[rule], probe)
        self.count, self.last_id = count, matched.last_id
        self.situation.copy(matched.situation)
        for amount in range(rules.actions.points.shape[1]):
            self.situation.reals[rules.intervals.readings + amount] = rules.actions.points[probe, amount]

    def prune(self) -> None:
        """Drop the rules that have been deleted since they matched."""
        members, count = self.members, 0
        for member in range(self.count):
            members[count] = rule = members[member]
            count += self.rules.id[rule] <= self.last_id
        self.count = count

    def tally(self, counts: Ints) -> None:
        """Add one for each member."""
        for member in range(self.count):
            rule = self.members[member]
            counts[rule] += self.rules.id[rule] <= self.last_id

    def set_amounts(self, bus: MessageList, at_random: bool, stream: Stream) -> None:
        """Act within the range that all members share: in its middle, or anywhere in it.

        With no members, act at the probe.
        """
        intervals = self.rules.intervals
        for amount in range(len(bus.amounts)):
            real = intervals.readings + amount
            low, high = intervals.least[real], intervals.most[real]
            for member in range(self.count):
                low = max(low, intervals.low[real, self.members[member]])
                high = min(high, intervals.high[real, self.members[member]])
            if self.count == 0:
                low = high = self.situation.reals[real]
            bus.amounts[amount] = stream.between(low, high) if at_random else (low + high) / 2
