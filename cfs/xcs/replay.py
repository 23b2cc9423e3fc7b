"""Experience replay for mistakes: heavily punished actions are kept, and learned from again.

When punishment is rare, a rule that is too general still looks accurate. Replay makes it common.
"""

from animat.cfs.xcs.population.figures import MAX_PAYOFF
from animat.cfs.xcs.population.situation import Situation
from animat.jit.arrays import Floats, Floats2D, Ints, Ints2D, floats, ints
from animat.jit.random import Stream
from animat.jit.state import State, bounded


class ReplayBuffer(State):
    """A ring of the latest mistakes."""

    saved = ("bits", "reals", "actions", "payoffs", "count", "next")

    bits: Ints2D
    reals: Floats2D
    actions: Ints = bounded(0, lambda self: self.action_count - 1)
    payoffs: Floats = bounded(-MAX_PAYOFF, MAX_PAYOFF)
    count: int = bounded(0, lambda self: len(self.actions))
    next: int = bounded(0, lambda self: max(len(self.actions) - 1, 0))

    def __init__(self, room: int, like: Situation, action_count: int) -> None:
        self.action_count = action_count
        self.bits, self.reals = ints(room, like.bits.shape[1]), floats(room, len(like.reals))
        self.actions, self.payoffs = ints(room), floats(room)

    def note(self, situation: Situation, action: int, payoff: float, punished: bool) -> None:
        """Keep a punishment. A known mistake takes its latest payoff, punished or not."""
        place = self.find(situation, action)
        if place < 0 and punished:
            place, self.next = self.next, (self.next + 1) % len(self.actions)
            self.count = max(self.count, place + 1)
            for word in range(self.bits.shape[1]):
                self.bits[place, word] = situation.bits[0, word]
            for real in range(self.reals.shape[1]):
                self.reals[place, real] = situation.reals[real]
        if place >= 0:
            self.actions[place], self.payoffs[place] = action, payoff

    def find(self, situation: Situation, action: int) -> int:
        for place in range(self.count):
            same = (self.actions[place] == action) & (self.bits[place, 0] == situation.bits[0, 0])
            if same and self.holds(place, situation):
                return place
        return -1

    def holds(self, place: int, situation: Situation) -> bool:
        same = True
        for word in range(self.bits.shape[1]):
            same &= self.bits[place, word] == situation.bits[0, word]
        for real in range(self.reals.shape[1]):
            same &= self.reals[place, real] == situation.reals[real]
        return same

    def draw(self, situation: Situation, stream: Stream) -> int:
        """Put a random one's situation in place, and give its number."""
        place = stream.below(self.count)
        for word in range(self.bits.shape[1]):
            situation.bits[0, word] = self.bits[place, word]
        for real in range(self.reals.shape[1]):
            situation.reals[real] = self.reals[place, real]
        return place
