"""Read each robot's job off the scenario, for the referee of its episodes."""

from animat.interfaces.arena.tasks.reward import ArenaRewardSettings
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.episodes import EPISODE_STEPS, Job
from animat.interfaces.metrics import WINDOW
from animat.interfaces.plugins.registry import plugin_metrics
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import World
from animat.scenarios.spec.schema import Scenario

# A robot gets nowhere if it visits under these shares of the cells that its speed and the arena allow.
_SHARE_OF_LINE, _SHARE_OF_ARENA = 1 / 6, 1 / 10
_CORNER = 4  # The smallest circle can touch so many cells.
_ENOUGH_CELLS = 24  # in a window, however fast the robot is


def jobs_in(scenario: Scenario, world: World) -> list[Job]:
    robots = [member.robot for member in scenario.members.values()]
    goals = having_goals(scenario)
    if not isinstance(world, ArenaWorld):
        return [Job() for _ in robots]
    left, bottom, right, top = world.bounds
    area = (right - left) * (top - bottom)
    side, limit = world.course.cell, getattr(scenario.world, "time_limit", None)
    jobs = []
    for robot, goal in zip(robots, goals):
        chores = chores_of(scenario, robot)
        moves = goal or bool(chores) or is_paid_to_roam(robot)
        job = Job(
            goal=goal,
            chores=tuple(map(world.counters.index, chores)),
            cells_counter=world.counters.index("cells"),
            fewest_cells=moves * _fewest_cells(robot.top_speed * scenario.dt * WINDOW / side, area / side**2),
            endless=goal and not (limit and limit <= EPISODE_STEPS),
        )
        jobs.append(job)
    return jobs


def _fewest_cells(in_line: float, in_arena: float) -> float:
    """Below this a robot is idle, given the cells that it could cross in a window, and the arena's."""
    usual = min(_SHARE_OF_LINE * in_line, _SHARE_OF_ARENA * in_arena, _ENOUGH_CELLS)
    return min(max(usual, _CORNER + 1), in_line / 2)


def having_goals(scenario: Scenario) -> list[bool]:
    """For each robot, whether an episode of its own can end in success."""
    shared = scenario.world.metrics()
    return [
        bool(robot.goal)
        or any(
            metric.counter == "successes"
            for metric in (*shared, *plugin_metrics((*robot.detectors, *robot.effectors, robot.reward)))
        )
        for robot in (member.robot for member in scenario.members.values())
    ]


def chores_of(scenario: Scenario, robot: RobotSettings) -> list[str]:
    """The metrics that count the work that a robot is paid for."""
    pay = robot.reward
    if isinstance(pay, ArenaRewardSettings):
        paid = {"food": max(pay.food, pay.approach, pay.progress), "loads": pay.deliver}
        paid |= {f"near:{label}": amount for label, amount in pay.near.items()}
        paid |= {f"touches:{label}": amount for label, amount in pay.touch.items()}
    else:
        paid = {"food": 1, "loads": 1}
    counted = {metric.name for metric in scenario.world.metrics()}
    return [name for name, amount in paid.items() if amount > 0 and name in counted]


def is_paid_to_roam(robot: RobotSettings) -> bool:
    pay = robot.reward
    return isinstance(pay, ArenaRewardSettings) and max(pay.forward, pay.new_ground) > 0


def players(scenario: Scenario) -> list[int]:
    """The robots whose episodes count: those with a goal or chores or, if none has any, all."""
    robots = enumerate(zip(scenario.members.values(), having_goals(scenario)))
    tasked = [robot for robot, (member, goal) in robots if goal or chores_of(scenario, member.robot)]
    return tasked or list(range(len(scenario.members)))
