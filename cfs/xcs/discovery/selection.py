"""Choosing a parent from an action set."""

from animat.cfs.xcs.performance.action_set import ActionSet
from animat.jit.compiler import jitable
from animat.jit.random import Stream


@jitable
def roulette(acting: ActionSet, stream: Stream) -> int:
    """A member, with probability proportional to fitness."""
    fitness, total = acting.rules.fitness, 0.0
    for member in range(acting.count):
        total += fitness[acting.members[member]]
    point, chosen = total * stream.uniform(), 0
    for member in range(acting.count - 1):
        point -= fitness[acting.members[member]]
        chosen += point >= 0
    return int(acting.members[chosen])


@jitable
def tournament(acting: ActionSet, size: float, stream: Stream) -> int:
    """The fittest copy to enter, when each enters with probability `size` (Butz, Sastry and Goldberg).

    Going down the ranks until one enters gives the same winner with far fewer draws.
    """
    rules, merits = acting.rules, acting.scratch
    while True:
        for member in range(acting.count):
            merits[member] = rules.fitness[acting.members[member]] / rules.numerosity[acting.members[member]]
        for _ in range(acting.count):
            fittest, highest = 0, -1.0
            for member in range(acting.count):
                fittest = member if merits[member] > highest else fittest
                highest = max(highest, merits[member])
            for _ in range(rules.numerosity[acting.members[fittest]]):
                if stream.chance(size):
                    return int(acting.members[fittest])
            merits[fittest] = -1.0
