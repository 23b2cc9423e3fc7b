"""The figures that runs are compared by: how each ended, and how its rules do where they have never been."""

from collections.abc import Sequence

from animat.interfaces.metrics import RULE_COUNT, WINDOW
from animat.jit.arrays import Floats2D
from animat.scenarios.evaluation import trained
from animat.scenarios.runs.episodes import TEST_SEEDS, frozen_keys
from animat.scenarios.runs.result import Figures
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.runs.stage import Stage
from animat.scenarios.spec.loading import revise

ROOM_STEPS = 5000
MAX_ROOMS = 1000


def final_figures(simulation: Simulation) -> list[Figures]:
    """Each robot's figures over the last quarter of the whole windows, and any steps after them."""
    log = simulation.log
    first = max(0, log.windows - max(1, log.windows // 4))
    gained = simulation.world.counts - log.ends[first]
    whole = log.ends[log.windows] - log.ends[first]
    for robot, referee in enumerate(simulation.loop.referees):
        referee.count_overdue(gained[robot], simulation.world.counts[robot])
    return _rates(simulation, gained, simulation.steps - first * WINDOW, whole, log.windows - first)


def unseen_figures(simulation: Simulation, rooms: int) -> list[Figures]:
    """Each robot's figures, frozen, over several rooms. Runs of the same seed meet the same rooms."""
    frozen = frozen_keys(simulation.scenario) | {"expect": [], "steps": ROOM_STEPS}
    scenario, counts = revise(simulation.scenario, frozen), 0 * simulation.world.counts
    examined = Stage(scenario, trained(simulation))
    examined.mark()
    for room in range(rooms):
        examined.reset(TEST_SEEDS + (scenario.seed * MAX_ROOMS + room) % TEST_SEEDS)
        examined.step(ROOM_STEPS)
        counts += examined.world.counts
        for robot, referee in enumerate(examined.loop.referees):
            referee.count_overdue(counts[robot], examined.world.counts[robot])
    examined.world.close()
    return _rates(simulation, counts, rooms * ROOM_STEPS, counts, rooms * ROOM_STEPS // WINDOW)


def _rates(
    simulation: Simulation, gained: Floats2D, steps: int, whole: Floats2D, windows: int
) -> list[Figures]:
    """Sums become rates per 1,000 steps. `whole` is what was gained in whole windows."""
    counters: Sequence[str] = simulation.world.counters
    robots = []
    for robot, agent in enumerate(simulation.agents):
        figures: Figures = {}
        gains, window_gains = (dict(zip(counters, counts[robot].tolist())) for counts in (gained, whole))
        for metric in simulation.reported(robot):
            value = metric.of(window_gains if metric.windowed else gains)
            span = windows * WINDOW if metric.windowed else steps
            if metric is RULE_COUNT:
                figures[metric.name] = agent.controller.size
            elif value is None or metric.over:
                figures[metric.name] = value
            else:
                figures[metric.name] = value * WINDOW / span if span else None
        robots.append(figures)
    return robots
