"""The figures that runs are compared by: how each ended, and how its rules do where they have never been."""

from collections.abc import Sequence

from animat.interfaces.agent import Agent
from animat.interfaces.metrics import RULE_COUNT, WINDOW
from animat.interfaces.plugins.adapters import PluginController
from animat.jit.arrays import Floats2D
from animat.scenarios.runs.result import Figures
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.loading import revise
from animat.scenarios.spec.schema import Scenario

ROOM_STEPS = 5000
MAX_ROOMS = 1000
FIRST_ROOM = 10**18  # above every seed that a sweep can be given


def final_figures(simulation: Simulation) -> list[Figures]:
    """Each robot's figures over the last quarter of the whole windows, and any steps after them."""
    log = simulation.log
    first = max(0, log.windows - max(1, log.windows // 4))
    gained = simulation.world.counts - log.ends[first]
    whole = log.ends[log.windows] - log.ends[first]
    return _rates(simulation, gained, simulation.steps - first * WINDOW, whole, log.windows - first)


def unseen_figures(trained: Simulation, rooms: int) -> list[Figures]:
    """Each robot's figures, frozen, over several rooms. Runs of the same seed meet the same rooms."""
    scenario, counts = _examination(trained.scenario), 0 * trained.world.counts
    rules = [agent.controller.rules() for agent in trained.agents]
    for room in range(rooms):
        seed = FIRST_ROOM + (trained.scenario.seed * MAX_ROOMS + room) % FIRST_ROOM
        simulation = Simulation(scenario.with_seed(seed))
        simulation.training = None  # Pittsburgh's champion is examined, not bred again
        for agent, teacher, learned in zip(simulation.agents, trained.agents, rules):
            if learned:
                agent.controller.load(learned)
            elif isinstance(agent.controller, PluginController) and (memo := plugin_state(teacher)):
                agent.controller.holder.recall(memo)
            agent.controller.frozen = True
        simulation.step(ROOM_STEPS)
        counts += simulation.world.counts
    return _rates(trained, counts, rooms * ROOM_STEPS, counts, rooms * ROOM_STEPS // WINDOW)


def plugin_state(agent: Agent) -> str | None:
    """What a plug-in controller has learned. Raises InputError if it does not say how to save that."""
    return agent.controller.holder.remember() if isinstance(agent.controller, PluginController) else None


def _examination(scenario: Scenario) -> Scenario:
    """The world as it begins, furnished by the run's seed, with nothing done to the robots."""
    unfixed = {"world.seed": None} if getattr(scenario.world, "seed", None) is not None else {}
    return revise(scenario, {"events": [], "expect": [], "steps": ROOM_STEPS} | unfixed)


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
