"""What a robot is paid in the arena."""

from typing import Any, Literal

from animat.files.settings import setting
from animat.interfaces.arena.errands.reward import ErrandReward, ErrandTerms, errand_rewards
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import Reward, RewardSettings
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import TURN_LEFT, TURN_RIGHT


def _payment(default: float | None, description: str) -> Any:
    return setting(default, description, ge=-1e12, le=1e12)


class ArenaRewardSettings(ErrandTerms, RewardSettings):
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

    def build(self, world: Arena, robot: int, stream: Stream) -> "ArenaReward":
        return ArenaReward(self, world, robot)


class ArenaReward(Reward):
    settings: ArenaRewardSettings
    tracker: Tracker
    turn: float
    errands: tuple[ErrandReward, ...]  # one, or none in an arena with no things and no levels

    def __init__(self, settings: ArenaRewardSettings, world: Arena, robot: int) -> None:
        self.tracker, self._world = world.trackers[robot], world
        self.configure(settings)

    def configure(self, settings: ArenaRewardSettings) -> None:
        self.errands = errand_rewards(settings, self._world, self.tracker.robot.number)
        # A steering robot advances as it turns, so if turns were free, circling would be best.
        steers = any(effector.kind == "steer" for effector in self.tracker.settings.effectors)
        self.turn = -settings.forward * steers if settings.turn is None else settings.turn
        self.settings, self.tracker.paid_for_progress = settings, settings.progress != 0

    @kernel
    def earned(self) -> float:
        tracker, pay = self.tracker, self.settings
        share = tracker.headway.share if pay.headway and tracker.pace > 0 else 1.0
        total = (
            pay.forward * tracker.pace * share
            + pay.collision * tracker.status.bumped
            + pay.reversal * tracker.reversed
            + self.turn * (TURN_LEFT <= tracker.action <= TURN_RIGHT)
            + pay.food * tracker.eaten
            + pay.goal * tracker.status.succeeded
            + pay.approach * tracker.approach
            + pay.progress * tracker.progress
        )
        for errands in self.errands:
            total += errands.earned()
        return total
