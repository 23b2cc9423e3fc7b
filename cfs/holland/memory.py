"""Memory: of the internal messages that won places, one is kept for the next cycle."""

from animat.cfs.holland.bidding import Pools
from animat.cfs.holland.constants import EAGERNESS, LOYALTY
from animat.cfs.holland.tags import NONE
from animat.cfs.output_interface import HIGHEST, Conflict
from animat.jit.arrays import Ints
from animat.jit.bits import without_lowest
from animat.jit.random import Stream
from animat.jit.state import State


class Memory(State):
    """It draws a message as an effector draws a command, but explores in its own way.

    A message shows its worth only if it is kept until it is needed. So while the system explores, it
    tries messages freely when it holds none, and then tends to keep the one that it holds.
    """

    pools: Pools
    terms: Conflict  # those of the effectors
    conflict: Conflict

    def __init__(self, pools: Pools, terms: Conflict, places: int, stream: Stream) -> None:
        self.pools, self.terms, self.conflict = pools, terms, Conflict(places, stream)

    def choose(self, winners: Ints, count: int) -> int:
        """The pool to keep, or NONE if no winner is an internal message."""
        pools, conflict, exploration = self.pools, self.conflict, self.terms.exploration
        conflict.count, conflict.power = 0, self.terms.power
        conflict.exploration = exploration * (exploration / 2 if pools.holding else EAGERNESS)
        for place in range(count):
            pool = winners[place]
            if pools.channel[pool] == pools.rules.tags.internal:
                favour = 1 + LOYALTY * exploration * exploration if pools.is_held(pool) else 1.0
                conflict.add(pool, favour * pools.bid[pool])
        if not conflict.count:
            return NONE
        return self.first_of_highest() if conflict.power == HIGHEST else conflict.draw(conflict.exploration)

    def first_of_highest(self) -> int:
        """A tie goes to the message that sorts first, so that the order of the rules does not matter."""
        conflict = self.conflict
        conflict.keep_highest()
        first = conflict.options[0]
        for entry in range(1, conflict.count):
            if self.sorts_before(conflict.options[entry], first):
                first = conflict.options[entry]
        return int(first)

    def sorts_before(self, pool: int, other: int) -> bool:
        messages = self.pools.message
        for word in range(messages.shape[1]):
            differing = messages[pool, word] ^ messages[other, word]
            if differing:
                return bool(messages[other, word] & (differing ^ without_lowest(differing)))
        return False
