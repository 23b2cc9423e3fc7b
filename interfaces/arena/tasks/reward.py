"""What a robot is paid in the arena."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from animat.files.errors import InputError
from animat.files.settings import setting
from animat.interfaces.arena.tasks.aims import Approach, Progress
from animat.interfaces.arena.tasks.landmarks import Quarry
from animat.interfaces.arena.tasks.levels import levels_of
from animat.interfaces.arena.tasks.names import AimName, FloorLabel, Label, LevelName
from animat.interfaces.arena.tasks.plan import unknown
from animat.interfaces.arena.tasks.things import things_of
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.task import Task
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import Reward, RewardSettings
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import TURN_LEFT, TURN_RIGHT
from animat.sim.geometry.capsules import FAR

Payment = Annotated[float, Field(ge=-1e12, le=1e12, strict=True)]

_TURNING_PACE = -0.25  # were turns free, a small, safe circle would be nearly as good as roaming


def _payment(default: float | None, description: str) -> Any:
    return setting(default, description, ge=-1e12, le=1e12)


class ArenaRewardSettings(RewardSettings):
    """A step earns the sum of those that apply."""

    worlds = ("arena",)

    kind: Literal["arena"] = "arena"
    forward: float = _payment(1.0, "For advancing unhindered. With `wheels`, for going fast and straight.")
    headway: bool = setting(True, "`forward` pays less near where the robot has just been, as in a circle.")
    collision: float = _payment(-100.0, "For a collision.")
    reversal: float = _payment(-5.0, "For a turn straight after the opposite turn.")
    turn: float | None = _payment(None, "For any turn. Left out: 0 or, with `steer`, minus `forward`.")
    food: float = _payment(10.0, "For each piece of food eaten.")
    goal: float = _payment(10.0, "For reaching a goal.")
    approach: float = _payment(0.0, "For each metre gained on the nearest food or goal; lost by going away.")
    progress: float = _payment(0.0, "The same, but along the shortest free path, round any walls.")
    new_ground: float = _payment(
        0.0, "For a full step over floor not yet covered, and in proportion for less."
    )
    over: dict[FloorLabel, Payment] = setting({}, "By label: for each step that ends on that tape or patch.")
    lost: float = _payment(-100.0, "For straying further from the tape than its `lost` allows.")
    near: dict[Label, Payment] = setting({}, "By label: for each step that ends near such a thing.")
    touch: dict[Label, Payment] = setting({}, "By label: for coming to touch such a thing.")
    towards: dict[AimName, Payment] = setting(
        {}, "By label, or `errand`: for each metre gained on the nearest; lost by going away."
    )
    refill: dict[LevelName, Payment] = setting(
        {}, "By level: for a whole refill, and in proportion for less."
    )
    empty: dict[LevelName, Payment] = setting({}, "By level: for running out. Left out: -100.")
    pick_up: float = _payment(0.0, "For picking a load up; taken back if it is put down too soon.")
    push: float = _payment(0.0, "For each metre that it pushes a puck nearer to its destination.")
    deliver: float = _payment(10.0, "For each load delivered.")

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "ArenaReward":
        return ArenaReward(self, world, robot)


class ArenaReward(Reward):
    """It pays for motion itself. For all else it gives the tracker a price for each counter."""

    settings: ArenaRewardSettings
    tracker: Tracker
    turn: float
    full_pace: float  # the speed that counts as a full step forward, or 0 if any step does

    def __init__(self, settings: ArenaRewardSettings, world: BuiltArena, robot: int) -> None:
        self.tracker, self._world = world.trackers[robot], world
        body = self.tracker.settings
        self.full_pace = (body.top_speed or FAR) if body.wheels else 0.0
        self.configure(settings)

    def configure(self, settings: ArenaRewardSettings) -> None:
        world, tracker = self._world, self.tracker
        prices = self._prices(settings)
        _check(settings.towards, "label", world.landmarks)
        if settings.new_ground and "new_ground" not in world.counters:
            raise InputError("`new_ground` needs `world.coverage: true`")
        aims: list[Task] = [
            Approach(world.landmarks[aim], pay) for aim, pay in settings.towards.items() if pay
        ]
        aims += [Approach(Quarry(world), settings.approach)] if settings.approach else []
        aims += [Progress(world, settings.progress)] if settings.progress else []
        tracker.prices[:] = [prices.get(counter, 0.0) for counter in world.counters[: len(tracker.prices)]]
        # If a robot advances as it turns, and turns were free, circling would be best.
        steers = any(effector.always_advances for effector in tracker.settings.effectors)
        self.turn = -settings.forward * steers if settings.turn is None else settings.turn
        self.settings, tracker.aims = settings, tuple(aims)

    def _prices(self, pay: ArenaRewardSettings) -> dict[str, float]:
        world = self._world
        labels, levels = [things.group.name for things in things_of(world)], levels_of(world)
        _check(pay.near | pay.touch, "label", labels)
        _check(pay.refill | pay.empty, "level", levels)
        _check(pay.over, "label", world.plan.floor_labels())
        named = {"near": pay.near, "touches": pay.touch, "over": pay.over, "refilled": pay.refill}
        named["empty"] = dict.fromkeys(levels, -100.0) | pay.empty
        prices = {"food": pay.food, "stops": pay.goal, "new_ground": pay.new_ground, "lost": pay.lost}
        prices |= {"pickups": pay.pick_up, "drops": -pay.pick_up, "pushed": pay.push, "loads": pay.deliver}
        return prices | {f"{kind}:{name}": n for kind, each in named.items() for name, n in each.items()}

    @kernel
    def earned(self) -> float:
        tracker, pay = self.tracker, self.settings
        turning = TURN_LEFT <= tracker.action <= TURN_RIGHT
        pace = 0.0 if tracker.status.bumped else self._pace(turning)
        if pace > 0 and pay.headway:
            pace *= tracker.headway.share
        return (
            pay.forward * pace
            + pay.collision * tracker.status.bumped
            + pay.reversal * tracker.reversed
            + self.turn * turning
            + pay.goal * tracker.status.succeeded
            + tracker.earned
        )

    def _pace(self, turning: bool) -> float:
        """On wheels, creeping counts for nothing, turning for less, and reversing takes back a whole step."""
        speed = self.tracker.robot.speed
        if not self.full_pace:
            return 1.0 * (speed > 0)
        if speed < 0:
            return -1.0
        share = 2 * speed / self.full_pace - 1
        return _TURNING_PACE if turning else 1.0 if share > 1 - 1e-9 else max(share, 0.0)


def _check(payments: Mapping[str, float], noun: str, names: Any) -> None:
    """A `set` event's keys are first checked here."""
    for name in payments:
        if cause := unknown(noun, name, names):
            raise InputError(cause)
