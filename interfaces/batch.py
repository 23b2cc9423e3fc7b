"""Many robots, each in a world of its own, stepped from outside in one call that also begins new episodes."""

import math
from collections.abc import Sequence

import numpy as np

from animat.interfaces.arena.world.arena import ANY_COURSE, LAID_OUT, Arena
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.episodes import Referee
from animat.interfaces.loop import Loop
from animat.interfaces.metrics import Metric
from animat.interfaces.remote import Remote
from animat.jit.arrays import Flags, Floats, Floats2D, Ints, flags, floats
from animat.jit.bits import mix
from animat.jit.compiler import jitable
from animat.jit.random import QUICK_SEEDS, Stream
from animat.jit.rewind import Mark, reachable
from animat.jit.state import State, kernel, virtual

_NO_DIVISOR = -1


@jitable
def next_seed(seed: int) -> int:
    """The seed of the episode that follows one with this seed."""
    return mix(seed ^ 0x5DEECE66D) & (QUICK_SEEDS - 1) | QUICK_SEEDS


class Restart(State):
    """What `Stage.reset` does for a quick seed, in an arena that has no events, courses or edits."""

    mark: Mark
    arena: Arena
    streams: tuple[Stream, ...]
    fixed: tuple[Stream, ...]  # those that `world.seed` seeds
    counters: Ints  # with which those begin

    def __init__(self, loop: Loop, arena: BuiltArena, mark: Mark) -> None:
        self.mark, self.arena, room = mark, arena, arena.plan.seed
        self.streams = tuple(state for state in reachable(loop) if isinstance(state, Stream))
        self.fixed = () if room is None else (arena.stream, arena.food_stream)
        self.counters = np.array([Stream(room or 0, stream.name).counter for stream in self.fixed], int)

    @virtual
    @kernel
    def begin(self, seed: int) -> bool:
        """False if this seed's arena cannot be laid out."""
        arena = self.arena
        self.mark.rewind()
        for stream in self.streams:
            stream.reseed_quickly(seed)
        for number, stream in enumerate(self.fixed):
            stream.counter = self.counters[number]
        return arena.begin_run(ANY_COURSE) == LAID_OUT


class Seat(State):
    """One robot's place in a batch. A reset rewinds the remote, so what must outlast it is kept here."""

    remote: Remote
    referee: Referee
    seed: int  # of the present episode
    pause: int  # the step after which Python must attend to it
    first_pause: int  # of an episode
    restarts: tuple[Restart, ...]  # one, if compiled code may begin its episodes

    def __init__(self, remote: Remote, seed: int) -> None:
        self.remote, self.seed, self.restarts = remote, seed, ()


class Batch(State):
    """Each array has a row for each seat."""

    seats: tuple[Seat, ...]
    at_once: bool  # a new episode begins in the step that ends the last, and not in the next
    actions: Floats2D
    observations: Floats2D
    lasts: Floats2D  # the observations with which episodes ended
    rewards: Floats
    terminated: Flags
    truncated: Flags
    waiting: Flags  # its episode is over, and the next has not begun
    due: Flags  # Python must finish its step or, if it is waiting, begin its episode
    counters: Ints  # of each metric
    divisors: Ints
    totals: Floats2D  # [metric, seat]

    def __init__(
        self, seats: Sequence[Seat], metrics: Sequence[Metric], counters: Sequence[str], at_once: bool
    ) -> None:
        count, first = len(seats), seats[0].remote
        self.seats, self.at_once, self.rewards = tuple(seats), at_once, floats(count)
        self.terminated, self.truncated, self.waiting, self.due = (flags(count) for _ in range(4))
        self.actions = floats(count, len(first.action))
        self.observations, self.lasts = (floats(count, len(first.observation)) for _ in range(2))
        self.counters = np.array([counters.index(metric.counter or metric.name) for metric in metrics])
        self.divisors = np.array([counters.index(m.over) if m.over else _NO_DIVISOR for m in metrics])
        self.totals = floats(len(metrics), count)

    @kernel
    def step(self, first: int, last: int) -> int:
        """Step the rows first .. last - 1, and count those that are due. Threads may take a range each."""
        count = 0
        for row in range(first, last):
            seat = self.seats[row]
            remote = seat.remote
            self.rewards[row], self.terminated[row], self.truncated[row] = 0.0, False, False
            if self.waiting[row]:
                self.due[row] = not self._restart(row)
            else:
                for place in range(len(remote.action)):
                    remote.action[place] = self.actions[row, place]
                rang = remote.loop.run(1)
                self.rewards[row] = remote.agent.last_reward
                paused = rang or remote.loop.steps >= seat.pause
                self.due[row] = (paused and not (remote.terminated or remote.truncated)) or self.finish(row)
            count += self.due[row]
        return count

    @virtual
    @kernel
    def finish(self, row: int) -> bool:
        """Take a row's observation, and its totals if it has ended. Says whether Python must now reset it."""
        remote = self.seats[row].remote
        self._observe(row)
        if not (remote.terminated or remote.truncated):
            return False
        self.terminated[row], self.truncated[row], self.waiting[row] = (
            remote.terminated,
            remote.truncated,
            True,
        )
        counts, robot = remote.loop.world.counts, self.seats[row].referee.robot
        for metric in range(len(self.counters)):
            divisor = 1.0 if self.divisors[metric] == _NO_DIVISOR else counts[robot, self.divisors[metric]]
            self.totals[metric, row] = counts[robot, self.counters[metric]] / divisor if divisor else math.nan
        for place in range(len(remote.observation)):
            self.lasts[row, place] = remote.observation[place]
        return self.at_once and not self._restart(row)

    @virtual
    @kernel
    def _restart(self, row: int) -> bool:
        seat = self.seats[row]
        limit, seed = seat.referee.limit, next_seed(seat.seed)
        if not (len(seat.restarts) and seat.restarts[0].begin(seed)):
            return False
        seat.seed, seat.pause, seat.referee.limit, self.waiting[row] = seed, seat.first_pause, limit, False
        self._observe(row)
        return True

    def _observe(self, row: int) -> None:
        remote = self.seats[row].remote
        remote.observe()
        for place in range(len(remote.observation)):
            self.observations[row, place] = remote.observation[place]

    def take_totals(self) -> Floats2D:
        """Those of the episodes that have ended since it was last asked, and zeros for the other seats."""
        totals = self.totals.copy()
        self.totals.fill(0)
        return totals
