"""The `bumper` detector."""

import math
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
import pydantic

from animat.cfs.layout import Field, Port
from animat.files.settings import setting
from animat.interfaces.arena.detectors.bearings import middle_of, names_for
from animat.interfaces.arena.detectors.range_finder import Angle
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.modules import Detector, DetectorSettings
from animat.jit.arrays import Floats2D
from animat.jit.portable import cos_sin
from animat.jit.random import Stream
from animat.jit.state import kernel
from animat.sim.bodies.contacts import KIND, PRESSED, Contacts
from animat.sim.geometry.shapes import Point

_OVERLAP = 1.2  # so that a contact between two switches presses both


class BumperSettings(DetectorSettings):
    """A bit for each switch, set if something solid pressed on that side in the latest step."""

    worlds = ("arena",)

    kind: Literal["bumper"] = "bumper"
    angles: Annotated[tuple[Angle, ...], pydantic.Field(min_length=1, max_length=32)] = setting(
        (45.0, -45.0), "The middle of each switch, seen from the robot's centre.", "degrees"
    )
    arc: float | None = setting(
        None,
        "The width of each. Left out: a fifth more than the nearest two are apart, up to 180.",
        "degrees",
        gt=0,
        le=360,
    )

    @property
    def width(self) -> float:
        angles = sorted({angle % 360 for angle in self.angles})
        return self.arc or min(_OVERLAP * min(b - a for a, b in pairwise([*angles, angles[0] + 360])), 180.0)

    def build(self, world: Arena, robot: int, stream: Stream) -> "Bumper":
        return Bumper(self, world.trackers[robot])


class Bumper(Detector):
    contacts: Contacts
    centre: float  # how far ahead of the pose
    middles: Floats2D  # unit directions
    narrowness: float  # the cosine of half a switch's width

    def __init__(self, settings: BumperSettings, tracker: Tracker) -> None:
        angles = [middle_of([angle]) for angle in settings.angles]
        fields = tuple(
            Field(f"{name} bumper", 1, (("0", "free"), ("1", "pressed"))) for name in names_for(angles)
        )
        super().__init__(Port("bumper", "input", fields, meaning={"angles": angles, "arc": settings.width}))
        self.contacts, self.centre = tracker.robot.contacts, tracker.settings.axle
        self._outline = tracker.robot.hull.outline
        self.middles = np.array([cos_sin(math.radians(angle)) for angle in angles])
        self.narrowness = cos_sin(math.radians(settings.width / 2))[0] - 1e-9

    def feelers(self) -> list[tuple[Point, bool]]:
        """Each switch's place on the outline, and whether it was set when it last sensed."""
        reaches = (
            (self._outline.way_out((self.centre, 0.0), (x, y)), x, y) for x, y in self.middles.tolist()
        )
        return list(zip([(self.centre + out * x, out * y) for out, x, y in reaches], self.bits()))

    @kernel
    def sense(self) -> None:
        contacts, bits = self.contacts, 0
        for contact in range(contacts.count):
            if contacts.rows[contact, KIND] == PRESSED:
                x, y = contacts.points[contact, 0] - self.centre, contacts.points[contact, 1]
                least = self.narrowness * math.sqrt(x * x + y * y)
                for switch in range(len(self.middles)):
                    bits |= (x * self.middles[switch, 0] + y * self.middles[switch, 1] >= least) << switch
        self.bus.post(self.row, 0, len(self.middles), bits)
