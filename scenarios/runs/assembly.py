"""Build a scenario's world, robots and loop, and catch the mistakes that show only then."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import cast

from animat.cfs.controller import Controller
from animat.cfs.message_list import MessageList
from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError, Speller
from animat.files.settings import Violation
from animat.interfaces.agent import Agent
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.loop import Loop
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Unbuildable, World
from animat.jit.arrays import side_by_side
from animat.jit.random import Stream
from animat.scenarios.spec.events import Add, Move, Remove, Run
from animat.scenarios.spec.fitting import robot_for
from animat.scenarios.spec.members import Member
from animat.scenarios.spec.randomise import ranges_for
from animat.scenarios.spec.schema import Scenario

_MANY = 32  # robots


def assemble(scenario: Scenario, rules: Sequence[RuleFile | None] | None = None) -> Loop:
    """`rules` stand in for the robots' own files."""
    members = scenario.members
    leaders, own = _leaders(members), dict[str, RuleFile | None]()
    for number, (name, member) in enumerate(members.items()):
        if leaders[name] != name:
            own[name] = own[leaders[name]]
        else:
            own[name] = rules[number] if rules else member.controller.starting_rules()
    robots = {name: robot_for(scenario, name, member.robot, own[name]) for name, member in members.items()}
    if scenario.randomise:
        robots = {
            name: robot.with_ranges(ranges_for(scenario.randomise, name)) for name, robot in robots.items()
        }
    with side_by_side() if len(members) > _MANY else nullcontext():
        world, agents = _world(scenario, robots), dict[str, Agent]()
        for number, (name, robot) in enumerate(robots.items()):
            with _placed(scenario, name, "robot"):
                controller = partial(_controller, scenario, name, own[name], agents.get(leaders[name]))
                agents[name] = Agent(name, robot, world, number, scenario.seed, controller)
        return Loop(world, list(agents.values()))


def _leaders(members: Mapping[str, Member]) -> dict[str, str]:
    """For each robot, the one whose rules it uses: itself, or the first that shares them and is like it."""
    leaders, firsts = {}, list[tuple[str, object]]()
    for name, member in members.items():
        leaders[name] = name
        if member.controller.shared_rules and member.controller.learning:
            likeness = (member.controller, member.robot.detectors, member.robot.effectors)
            leaders[name] = next((first for first, other in firsts if other == likeness), name)
            firsts += [(name, likeness)] * (leaders[name] == name)
    return leaders


def _world(scenario: Scenario, robots: Mapping[str, RobotSettings]) -> World:
    try:
        return scenario.world.build(robots, scenario.seed, scenario.dt)
    except Unbuildable as error:
        key, cause = error.violation
        if key[:1] == ("robots",) and len(key) > 1:
            key = scenario.key_of(str(key[1]), "robot", *key[2:])
        scenario.refuse([(key, cause)])
        raise


def _controller(
    scenario: Scenario, name: str, rules: RuleFile | None, leader: Agent | None, bus: MessageList
) -> Controller:
    settings = scenario.members[name].controller
    with _placed(scenario, name, "controller"):
        controller = settings.build(
            bus, Stream(scenario.seed, f"{name}/controller"), None if leader else rules
        )
        if leader:
            if not hasattr(controller, "share_rules"):
                raise InputError(f"the {settings.kind} controller cannot share its rules")
            controller.share_rules(leader.controller)
    controller.planned_steps = scenario.planned_steps
    return controller


@contextmanager
def _placed(scenario: Scenario, robot: str, section: str) -> Iterator[None]:
    """Give an error that names no place the place of a robot's section."""
    try:
        yield
    except InputError as error:
        if not error.placed:
            scenario.refuse([(scenario.key_of(robot, section), str(error))])
        raise


def check_events(scenario: Scenario, simulation: Run) -> None:
    """Refuse now an event that would fail when its time came."""
    violations: list[Violation] = []
    named = [(n, event.name) for n, event in enumerate(scenario.events) if isinstance(event, Remove | Move)]
    if named:
        added = [event.obstacle for event in scenario.events if isinstance(event, Add)]
        names = {str(o.name) for o in (*cast(ArenaWorld, simulation.world).obstacles(), *added) if o.name}
        later = {obstacle.name for obstacle in added}
        names |= {name.partition("/")[0] for name in names}  # a whole scatter
        unnamed = {obstacle.kind for obstacle in added if not obstacle.name}  # they become `box-12`, say
        speller = Speller(sorted(names))
        violations += [
            (("events", number, "name"), f"unknown obstacle '{name}'; {speller.hint(name)}")
            for number, name in named
            if name not in names
            and name.partition("/")[0] not in later
            and name.partition("-")[0] not in unnamed
        ]
    for number, event in enumerate(scenario.events):
        try:
            event.rehearse(simulation)
        except InputError as error:
            violations.append((("events", number), str(error)))
    scenario.refuse(violations)
