"""The `compass` detector."""

from typing import Literal

from animat.cfs.layout import Field, Port
from animat.files.settings import setting
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.shapes import Length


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
        robot.around.nearby.widen(robot.extent + reach)

    @kernel
    def sense(self) -> None:
        robot, bits = self.robot, 0
        for way, (dx, dy) in enumerate(((-1.0, 0.0), (1.0, 0.0), (0.0, 1.0), (0.0, -1.0))):
            if robot.around.gather(robot.x, robot.y, dx, dy, robot.extent + self.reach, robot.number):
                bits |= (robot.hull.first_contact(self.reach, 0.0) < 1) << way
        self.bus.post(self.row, 0, 4, bits)
