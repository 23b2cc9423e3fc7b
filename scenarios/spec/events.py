"""Events: when they fire, and what each does."""

from typing import Annotated, Any, ClassVar, Literal, Protocol, Self, cast

from pydantic import ConfigDict, Field, ValidationInfo, field_validator, model_validator

from animat.cfs.kinds import LEARNERS
from animat.cfs.message_list import MessageList
from animat.files.documents import Document
from animat.files.errors import InputError
from animat.files.settings import Kind, OneOf, Settings, refusal, setting
from animat.interfaces.agent import Agent
from animat.interfaces.arena.detectors.ring import Ring
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.world import World
from animat.jit.random import Stream
from animat.scenarios.spec.members import Member
from animat.scenarios.spec.names import MetricName, RegionName, RobotName
from animat.sim.geometry.shapes import ObstacleSettings

MAX_STEPS = 10**15


class Run(Protocol):
    """What an event may change: the `Simulation`."""

    world: World
    agents: tuple[Agent, ...]
    members: list[Member]
    stopped: bool

    def adopt(self, robot: int, member: Member) -> None: ...


class When(Settings):
    """A metric crossing a value, or a robot entering a region."""

    metric: MetricName | None = setting(None, "The metric to watch.")
    above: float | None = setting(None, "Fire when the metric rises above this.")
    below: float | None = setting(None, "Fire when the metric falls below this.")
    last: int = setting(
        0, "Measure over this many latest steps; 0 is the run so far.", "steps", ge=0, le=1_000_000
    )
    enters: RegionName | None = setting(None, "Fire when a robot enters this region.")
    robot: RobotName | None = setting(None, "The robot to watch. Left out: any.")
    repeat: bool = setting(False, "Fire every time, not only the first.")

    @model_validator(mode="after")
    def _complete(self, info: ValidationInfo) -> Self:
        bounds = (self.above is not None) + (self.below is not None)
        if (self.metric is None) == (self.enters is None) or bounds != (self.metric is not None):
            raise ValueError("needs either 'enters', or 'metric' with one of 'above' and 'below'")
        metrics = getattr(info.context, "metrics", None)
        if self.metric and metrics and metrics[self.metric].windowed:
            raise refusal([(("metric",), f"{self.metric} is known only at the end of each window")])
        if self.last and self.metric in (None, "rules"):
            raise refusal([(("last",), "applies only to a metric that adds up over steps")])
        return self


class Event(Kind):
    """Something done to a run. `at: N` means after N steps, before the next."""

    model_config = ConfigDict(alias_generator=lambda name: "do" if name == "kind" else name)
    key = "do"
    noun = "action"
    needs_arena: ClassVar[bool] = False

    at: int | None = setting(None, "Fire after this many steps.", "steps", ge=0, le=MAX_STEPS)
    every: int | None = setting(None, "Fire this often, starting `at` if given.", "steps", ge=1, le=MAX_STEPS)
    when: When | None = setting(None, "Fire on the step that this comes true.")
    optional: bool = setting(False, "A test may pass though this never fired.")

    @model_validator(mode="after")
    def _fits(self, info: ValidationInfo) -> Self:
        world = getattr(info.context, "world", None)
        if self.needs_arena and world and world.kind != "arena":
            raise refusal([(("do",), f"'{self.kind}' works only in an arena")])
        return self

    def apply(self, simulation: Run) -> None:
        raise NotImplementedError

    def rehearse(self, simulation: Run) -> None:
        """Raise now the InputError that `apply` is bound to, without changing anything."""


class ArenaEvent(Event):
    needs_arena = True

    def apply(self, simulation: Run) -> None:
        self.change(cast(ArenaWorld, simulation.world))

    def change(self, arena: ArenaWorld) -> None:
        raise NotImplementedError


class RobotEvent(Event):
    robot: RobotName | None = setting(None, "The robot that it is done to. Left out: every robot.")

    def apply(self, simulation: Run) -> None:
        for robot in self.robots(simulation):
            self.change(simulation, robot)

    def robots(self, simulation: Run) -> list[int]:
        return [n for n, agent in enumerate(simulation.agents) if self.robot in (None, agent.name)]

    def change(self, simulation: Run, robot: int) -> None:
        raise NotImplementedError


class Add(ArenaEvent):
    """Add an obstacle. A robot that it lands on is shoved aside."""

    kind: Literal["add"] = "add"
    obstacle: OneOf[ObstacleSettings] = setting(..., "The obstacle, as in `world.obstacles`.")

    def change(self, arena: ArenaWorld) -> None:
        arena.add(self.obstacle)


class Remove(ArenaEvent):
    """Remove an obstacle."""

    kind: Literal["remove"] = "remove"
    name: str = setting(..., "The obstacle's name.")

    def change(self, arena: ArenaWorld) -> None:
        arena.remove(self.name)


class Move(ArenaEvent):
    """Put an obstacle somewhere else."""

    kind: Literal["move"] = "move"
    name: str = setting(..., "The obstacle's name.")
    to: tuple[float, float] = setting(..., "Its new centre.", "m")
    angle: float | None = setting(None, "Its new angle.", "degrees")

    def change(self, arena: ArenaWorld) -> None:
        arena.move(self.name, self.to, self.angle)


class PlaceRobot(RobotEvent):
    """Pick a robot up and put it down."""

    kind: Literal["place"] = "place"
    needs_arena = True
    to: Annotated[tuple[float, ...], Field(min_length=2, max_length=3)] | None = setting(
        None, "x, y and optionally heading. Left out: a random free place.", "m, m, degrees"
    )

    def change(self, simulation: Run, robot: int) -> None:
        cast(ArenaWorld, simulation.world).place(robot, self.to)


class BreakSensor(RobotEvent):
    """Make sectors of the `ring` detector stick."""

    kind: Literal["break_sensor"] = "break_sensor"
    needs_arena = True
    sectors: tuple[str, ...] | str = setting(..., "Sectors by name, or a side such as `left`.")
    reads: Literal["clear", "near", "truly"] = setting(
        "clear", "What they report from now on; `truly` mends them."
    )

    def change(self, simulation: Run, robot: int) -> None:
        for ring in _rings(simulation.agents[robot]):
            ring.fail(self.sectors, self.reads)

    def rehearse(self, simulation: Run) -> None:
        for robot in self.robots(simulation):
            for ring in _rings(simulation.agents[robot]):
                ring.fail(self.sectors, "truly")  # they all work before the first step


def _rings(agent: Agent) -> list[Ring]:
    if rings := [detector for detector in agent.detectors if isinstance(detector, Ring)]:
        return rings
    raise InputError(f"the robot '{agent.name}' has no ring detector")


class SwapWheels(RobotEvent):
    """Swap left and right, or swap them back."""

    kind: Literal["swap_wheels"] = "swap_wheels"
    needs_arena = True

    def change(self, simulation: Run, robot: int) -> None:
        cast(ArenaWorld, simulation.world).swap_wheels(robot)


def _changeable_sections() -> tuple[str, ...]:
    return ("robot.reward.", *(f"controller.{name}." for name, kind in LEARNERS.items() if not kind.evolves))


def revised(member: Member, changes: dict[str, Any]) -> Member:
    """A robot's settings after a `set` event."""
    for prefix in _changeable_sections():
        if values := {key.removeprefix(prefix): v for key, v in changes.items() if key.startswith(prefix)}:
            section, part, _ = prefix.split(".")
            owner = getattr(member, section)
            old = getattr(owner, part)
            keys = {
                key: v for key, v in (old.model_dump(exclude_unset=True) | values).items() if v is not None
            }
            owner = owner.model_copy(update={part: old.from_document(Document(keys))})
            member = member.model_copy(update={section: owner})
    return member


class Set(RobotEvent):
    """Change rewards or learning settings."""

    kind: Literal["set"] = "set"
    values: dict[str, Any] = setting(..., "Dotted keys, as for `--set`, and their new values.", min_length=1)

    @field_validator("values")
    @classmethod
    def _changeable(cls, values: dict[str, Any]) -> dict[str, Any]:
        sections = _changeable_sections()
        cause = f"cannot change during a run; only keys under {', '.join(key[:-1] for key in sections)} can"
        fixed = [key for key in values if not key.startswith(sections) or key == "robot.reward.kind"]
        if fixed:
            raise refusal(((key,), cause) for key in fixed)
        return values

    def change(self, simulation: Run, robot: int) -> None:
        simulation.adopt(robot, revised(simulation.members[robot], self.values))

    def rehearse(self, simulation: Run) -> None:
        for robot in self.robots(simulation):
            member = simulation.members[robot]
            learning = revised(member, self.values).controller.learning
            if learning != member.controller.learning:
                spare = MessageList(simulation.agents[robot].bus.layout)
                member.controller.build(spare, Stream(0, "trial")).configure(learning)


class Freeze(RobotEvent):
    """Stop learning."""

    kind: Literal["freeze"] = "freeze"

    def change(self, simulation: Run, robot: int) -> None:
        simulation.agents[robot].controller.frozen = True


class Unfreeze(RobotEvent):
    """Learn again."""

    kind: Literal["unfreeze"] = "unfreeze"

    def change(self, simulation: Run, robot: int) -> None:
        simulation.agents[robot].controller.frozen = False


class Stop(Event):
    """End the run."""

    kind: Literal["stop"] = "stop"

    def apply(self, simulation: Run) -> None:
        simulation.stopped = True
