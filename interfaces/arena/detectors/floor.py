"""The `floor` detector: sensors that look down at tape and patches."""

from typing import Annotated, Literal

import numpy as np
import pydantic

from animat.cfs.layout import Field, Port
from animat.files.errors import InputError
from animat.files.settings import setting
from animat.interfaces.arena.tasks.names import FloorLabel
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.modules import Detector, DetectorSettings
from animat.interfaces.robot import Offset
from animat.jit.arrays import Floats2D
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.shapes import Point

_ANY = -1


class FloorSensorSettings(DetectorSettings):
    """A bit for each sensor, set while it is over tape or a patch."""

    worlds = ("arena",)

    kind: Literal["floor"] = "floor"
    at: Annotated[tuple[Offset, ...], pydantic.Field(min_length=1, max_length=32)] = setting(
        ((0.0, 0.0),), "Each sensor's place: ahead of the robot's centre, and to its left.", "m"
    )
    label: FloorLabel | None = setting(None, "What they see. Left out: all that is under `world.floor`.")

    def names(self) -> list[str]:
        """By their sides if that tells them apart, and otherwise by number."""
        sides = ["left" if left > 0 else "right" if left < 0 else "middle" for _, left in self.at]
        noun = self.label or "floor"
        return [
            f"{side} {noun}" if len(set(sides)) == len(sides) else f"{noun} {n}"
            for n, side in enumerate(sides, 1)
        ]

    def build(self, world: BuiltArena, robot: int, stream: Stream) -> "FloorSensors":
        if not (labels := world.plan.floor_labels()):
            raise InputError("the floor detector needs tape or a patch under `world.floor`")
        return FloorSensors(self, world, robot, labels.index(self.label) if self.label else _ANY)


class FloorSensors(Detector):
    arena: Arena
    robot: Robot
    label: int
    places: Floats2D  # from the robot's pose

    def __init__(self, settings: FloorSensorSettings, arena: Arena, robot: int, label: int) -> None:
        fields = tuple(Field(name, 1, (("0", "bare"), ("1", "marked"))) for name in settings.names())
        super().__init__(Port("floor", "input", fields, meaning={"at": settings.at}))
        self.arena, self.robot, self.label = arena, arena.trackers[robot].robot, label
        self.places = np.add(settings.at, (arena.trackers[robot].settings.axle, 0.0))

    def feelers(self) -> list[tuple[Point, bool]]:
        """Each sensor's place from the pose, and whether it was set when it last sensed."""
        return list(zip(map(tuple, self.places.tolist()), self.bits()))

    @kernel
    def sense(self) -> None:
        bits = 0
        for sensor in range(len(self.places)):
            x, y = self.robot.to_world(self.places[sensor, 0], self.places[sensor, 1])
            for marking in self.arena.floor:
                if self.label == _ANY or self.label == marking.label:
                    bits |= (marking.distance(x, y, 0.0) <= 0) << sensor
        self.bus.post(self.row, 0, len(self.places), bits)
