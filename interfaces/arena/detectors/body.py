"""The arena's `body` and `compass` detectors."""

from typing import Literal

from animat.cfs.layout import Field, Port
from animat.files.settings import setting
from animat.interfaces.arena.effectors.wheels import wheels_of
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.bits import bit, shift_left
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import ACTIONS, FIRST_COMPASS_MOVE, Robot
from animat.sim.geometry.shapes import Length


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
        if wheels := wheels_of(tracker.settings):
            actions, self.wheeled = tuple(wheels.speeds(tracker.settings)), True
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


class CompassDetectorSettings(DetectorSettings):
    """Whether the robot is blocked to the left, to the right, above and below, whichever way it faces."""

    worlds = ("arena",)

    kind: Literal["compass"] = "compass"
    range: Length = setting(0.1, "A way is blocked if the whole robot could not go this far.", "m")

    def build(self, world: Arena, robot: int, stream: Stream) -> "CompassDetector":
        return CompassDetector(world.trackers[robot].robot, self.range)


class CompassDetector(Detector):
    robot: Robot
    reach: float

    def __init__(self, robot: Robot, reach: float) -> None:
        values = (("0", "clear"), ("1", "blocked"))
        fields = tuple(Field(way, 1, values) for way in ("left", "right", "above", "below"))
        super().__init__(Port("compass", "input", fields, meaning={"range": reach}))
        self.robot, self.reach = robot, reach
        robot.nearby.widen(robot.radius + reach)

    @kernel
    def sense(self) -> None:
        bits = 0
        for way, (dx, dy) in enumerate(((-1.0, 0.0), (1.0, 0.0), (0.0, 1.0), (0.0, -1.0))):
            bits |= (self.robot.headway(dx, dy, self.reach) < self.reach) << way
        self.bus.post(self.row, 0, 4, bits)
