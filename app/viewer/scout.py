"""Find the next collision at the compiled rate.

A step has a record only if that was asked for beforehand, and keeping records is slow. So a copy of the run
goes ahead until an alarm stops it, and the run itself follows to the step before.
"""

from animat.interfaces.alarm import Alarm
from animat.interfaces.plugins.adapters import PluginController
from animat.jit.rewind import calls_python
from animat.scenarios.checkpoint import copy_of
from animat.scenarios.runs.simulation import Simulation


class Scout:
    def __init__(self, simulation: Simulation, robot: int) -> None:
        self.simulation = simulation
        # Other people's Python is not run twice, so with any of it there is no looking ahead.
        modules = [part for a in simulation.agents for part in (*a.detectors, *a.effectors, a.reward)]
        foreign = any(map(calls_python, (simulation.world, *modules)))
        foreign |= any(isinstance(agent.controller, PluginController) for agent in simulation.agents)
        self.copy = None if foreign else copy_of(simulation)
        if self.copy:
            self.alarm = _mishap_alarm(self.copy, robot)
            self.copy.loop.alarms = (*self.copy.loop.alarms, self.alarm)
            self.copy.observers.append(self._listen)

    def safe_steps(self, seconds: float) -> int:
        """How many steps the run can take before one that may be a mishap. It looks for about this long."""
        if not self.copy:
            return 0
        self.copy.step_for(seconds)
        return max(self.copy.steps - 1 - self.simulation.steps, 0)

    def _listen(self, first: int, last: int) -> None:
        if self.copy and self.alarm.ringing:
            self.copy.stopped = True


def _mishap_alarm(simulation: Simulation, robot: int) -> Alarm:
    """It rings for what `Cycle.mishap` means."""
    counters, counts = simulation.world.counters, simulation.world.counts[robot]
    if "collisions" in counters:
        alarm = Alarm(robot, counters.index("collisions"), last=1)
    else:
        alarm = Alarm(robot, counters.index("successes"), counters.index("trials"), last=1)
        alarm.sign, alarm.threshold = -1.0, 0.5
    alarm.history[0] = counts[alarm.counter], counts[alarm.over] if alarm.over >= 0 else 0
    return alarm
