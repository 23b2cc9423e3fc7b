"""The `body` detector."""

from typing import Literal

from animat.cfs.layout import Field, Port
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.bits import bit, shift_left
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import ACTIONS, FIRST_COMPASS_MOVE


class BodySettings(DetectorSettings):
    """What the robot was last told to do, one bit for each command, and whether it bumped."""

    worlds = ("arena",)

    kind: Literal["body"] = "body"

    def build(self, world: Arena, robot: int, stream: Stream) -> "BodyDetector":
        return BodyDetector(world.trackers[robot])


class BodyDetector(Detector):
    tracker: Tracker
    first_action: int
    actions: int
    wheeled: bool

    def __init__(self, tracker: Tracker) -> None:
        kinds = {effector.kind for effector in tracker.settings.effectors}
        first = FIRST_COMPASS_MOVE if kinds == {"compass"} else 0
        actions = ACTIONS[first : None if "compass" in kinds else FIRST_COMPASS_MOVE]
        if wheels := tracker.settings.wheels:
            actions, self.wheeled = tuple(wheels.table(tracker.settings)), True
        super().__init__(
            Port("body", "input", (Field.one_hot("last action", actions, "nothing"), Field("bumped")))
        )
        self.tracker, self.first_action, self.actions = tracker, first, len(actions)

    @kernel
    def sense(self) -> None:
        tracker = self.tracker
        place = tracker.robot.command if self.wheeled else tracker.action - self.first_action
        action = bit(place) if 0 <= place < self.actions else 0
        self.bus.post(self.row, 0, self.actions + 1, action | shift_left(tracker.status.bumped, self.actions))
