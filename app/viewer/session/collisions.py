"""The steps at which robots collided, for the timeline, and an alarm for the next."""

import bisect

import numpy as np

from animat.interfaces.alarm import Alarm
from animat.interfaces.metrics import WINDOW
from animat.interfaces.trail import BUMPED
from animat.scenarios.runs.simulation import Simulation

MOST_KEPT = 4000  # for each robot


class Collisions:
    """An observer of a simulation. Past `MOST_KEPT`, it drops those that come close after another."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation, counters = simulation, simulation.world.counters
        self.counter = counters.index("collisions") if "collisions" in counters else None
        self.steps: list[list[int]] = [[] for _ in simulation.agents]  # by robot, counted from 1
        self.explored: list[set[int]] = [set() for _ in simulation.agents]  # those of them made by exploring
        self._heard, self._counts = simulation.steps, [-1.0] * len(simulation.agents)

    def __call__(self, first: int, last: int) -> None:
        if self.counter is None or last <= self._heard:
            return
        first, counts = max(first, self._heard), self.simulation.world.counts[:, self.counter].tolist()
        for robot in (n for n, count in enumerate(counts) if count != self._counts[n]):
            steps = self.steps[robot]
            new = first + 1 + np.flatnonzero(self.simulation.recent(robot, first, last)[:, BUMPED])
            steps += new.tolist()
            explored = self.simulation.agents[robot].trail.explored[(new - 1) % WINDOW]
            self.explored[robot].update(new[explored].tolist())
            if len(steps) > MOST_KEPT:
                stretches = np.array(steps) // (1 + 2 * last // MOST_KEPT)
                steps[:] = np.array(steps)[np.unique(stretches, return_index=True)[1]].tolist()
                self.explored[robot] &= {*steps}
        self._heard, self._counts = last, counts

    def drop_after(self, step: int) -> None:
        for steps, explored in zip(self.steps, self.explored):
            del steps[bisect.bisect(steps, step) :]
            explored &= {*steps}
        self._heard, self._counts = min(self._heard, step), [-1.0] * len(self.steps)

    def so_far(self, robot: int) -> int:
        return 0 if self.counter is None else round(self.simulation.world.counts[robot, self.counter])


def failure_alarm(simulation: Simulation, robot: int) -> Alarm:
    """It rings on the robot's next collision or, in a world that has none, its next failed trial."""
    counters, counts = simulation.world.counters, simulation.world.counts[robot]
    if "collisions" in counters:
        alarm = Alarm(robot, counters.index("collisions"), last=1)
    else:
        alarm = Alarm(robot, counters.index("successes"), counters.index("trials"), last=1)
        alarm.sign, alarm.threshold = -1.0, 0.5
    alarm.history[0] = counts[alarm.counter], counts[alarm.over] if alarm.over >= 0 else 0
    return alarm
