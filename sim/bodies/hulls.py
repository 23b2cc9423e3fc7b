"""A robot's convex outline against its surroundings: where it first meets them, and how near they are.

In a motion of some length and turn, every point of the hull follows an arc about one centre. A convex outline
first meets a capsule with one of its corners, or else with an edge against one of the capsule's ends.
"""

import math
from typing import Any

import numpy as np

from animat.jit.arrays import Floats2D
from animat.jit.compiler import jitable
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.contacts import PRESSED, Contacts
from animat.sim.bodies.surroundings import Surroundings
from animat.sim.geometry.arcs import arc_travel
from animat.sim.geometry.capsules import FAR, RADIUS, SKIN, Capsule, capsule_at, gap, offset, table_of, travel
from animat.sim.geometry.shapes import Outline

TOUCH = 5e-4  # metres. Whatever is this near when a robot is stopped presses on it
_ROUNDING = 1e-5  # the radius of a polygon's corners, since a sharp one could slip through a thin wall


def hull_for(outline: Outline, around: Surroundings) -> "Hull":
    """The outline is a disc or an anticlockwise convex polygon, about the robot's axle."""
    return Polygon(outline, around) if len(outline.points) > 1 else Hull(outline, around)


class Hull(State):
    """A disc. Each method looks at what was last gathered into `around`."""

    around: Surroundings
    corners: Floats2D
    edges: Floats2D  # capsules, of which a disc has none
    radius: float  # round each corner
    extent: float
    inner: float  # the radius of the largest disc about the axle that it holds
    centred: bool  # it is a disc about the axle, so it can always turn on the spot

    def __init__(self, outline: Outline, around: Surroundings) -> None:
        self.outline, self.around, self.extent = outline, around, outline.extent
        self.corners, self.radius = np.array(outline.points), outline.radius
        self.edges, self.centred = np.zeros((0, 8)), outline.points == ((0, 0),)
        self.inner = outline.radius - math.hypot(*outline.points[0])

    @virtual
    @kernel
    def first_contact(self, length: float, turn: float) -> float:
        """When it first meets something, or FAR. After turning by a, that time is 2 tan(a / 2) / turn."""
        return self._corners_meet(length, turn)

    def _corners_meet(self, length: float, turn: float) -> float:
        first, margin = FAR, self.radius - SKIN
        for corner in range(len(self.corners)):
            x, y = self.corners[corner, 0], self.corners[corner, 1]
            for item in range(self.around.count):
                first = min(first, _meets(capsule_at(self.around.capsules, item), x, y, length, turn, margin))
        return first

    @virtual
    @kernel
    def gap(self, item: int) -> float:
        """To one capsule; negative if they overlap."""
        return self._corners_gap(capsule_at(self.around.capsules, item))

    def _corners_gap(self, capsule: Capsule) -> float:
        nearest = FAR
        for corner in range(len(self.corners)):
            nearest = min(nearest, gap(capsule, self.corners[corner, 0], self.corners[corner, 1]))
        return nearest - self.radius

    @virtual
    @kernel
    def feel(self, contacts: Contacts) -> None:
        """List what presses on it, and where."""
        self._corners_feel(contacts)

    def _corners_feel(self, contacts: Contacts) -> None:
        around = self.around
        for item in range(around.count):
            capsule = capsule_at(around.capsules, item)
            for corner in range(len(self.corners)):
                x, y = self.corners[corner, 0], self.corners[corner, 1]
                dx, dy = offset(capsule, x, y)
                distance = math.sqrt(dx * dx + dy * dy)
                if distance - capsule[RADIUS] - self.radius < TOUCH:
                    out = self.radius / max(distance, 1 / FAR)
                    label, member = around.owners[item, 0], around.owners[item, 1]
                    contacts.add(label, member, PRESSED, x - out * dx, y - out * dy)

    def details(self) -> dict[str, Any]:
        """What a rule file records: the radius round each corner and, unless it is centred, the corners."""
        return {"radius": self.outline.radius} | ({} if self.centred else {"outline": self.outline.points})

    def distance(self, x: float, y: float) -> float:
        """From a point in its own frame to its outline; at most 0 inside it."""
        dx, dy = x - self.corners[0, 0], y - self.corners[0, 1]
        nearest, inside = math.sqrt(dx * dx + dy * dy), len(self.edges) > 0
        for row in range(len(self.edges)):
            edge = capsule_at(self.edges, row)
            nearest, inside = min(nearest, gap(edge, x, y)), inside and _height(edge, x, y) <= 0
        return 0.0 if inside else nearest - self.radius


class Polygon(Hull):
    def __init__(self, outline: Outline, around: Surroundings) -> None:
        super().__init__(outline, around)
        core = outline.inset(_ROUNDING)
        self.corners, self.radius = np.array(core.points), outline.radius + _ROUNDING
        self.edges = table_of(np.array(Outline(core.points).segments()))
        self.inner = min(height for _, _, height in outline.faces()) + outline.radius

    @kernel
    def first_contact(self, length: float, turn: float) -> float:
        first = self._corners_meet(length, turn)
        for item in range(self.around.count):
            start_x, start_y, ux, uy, span, radius = capsule_at(self.around.capsules, item)
            margin = self.radius + radius - SKIN
            for end in range(2 if span else 1):
                # Seen from the robot, the capsule's end makes the opposite motion.
                x, y = start_x + end * span * ux, start_y + end * span * uy
                reach = self.extent + radius + abs(length)
                for row in range(len(self.edges) if x * x + y * y <= reach * reach else 0):
                    first = min(first, _meets(capsule_at(self.edges, row), x, y, -length, -turn, margin))
        return first

    @kernel
    def gap(self, item: int) -> float:
        capsule = start_x, start_y, ux, uy, span, radius = capsule_at(self.around.capsules, item)
        end_x, end_y = start_x + span * ux, start_y + span * uy
        nearest, lowest, highest, apart = self._corners_gap(capsule), FAR, -FAR, False
        for row in range(len(self.edges)):
            edge = capsule_at(self.edges, row)
            nearest = min(
                nearest, min(gap(edge, start_x, start_y), gap(edge, end_x, end_y)) - radius - self.radius
            )
            # The two are apart only if an edge, or the capsule's own line, separates them.
            apart |= min(_height(edge, start_x, start_y), _height(edge, end_x, end_y)) > 0
            height = _height(capsule, self.corners[row, 0], self.corners[row, 1])
            lowest, highest = min(lowest, height), max(highest, height)
        return nearest if apart or lowest > 0 or highest < 0 else -self.extent

    @kernel
    def feel(self, contacts: Contacts) -> None:
        self._corners_feel(contacts)
        around = self.around
        for item in range(around.count):
            start_x, start_y, ux, uy, span, radius = capsule_at(around.capsules, item)
            for end in range(2 if span else 1):
                x, y = start_x + end * span * ux, start_y + end * span * uy
                for row in range(len(self.edges)):
                    edge = capsule_at(self.edges, row)
                    if gap(edge, x, y) - radius - self.radius < TOUCH:
                        dx, dy = offset(edge, x, y)
                        contacts.add(around.owners[item, 0], around.owners[item, 1], PRESSED, x - dx, y - dy)


@jitable
def _meets(capsule: Capsule, x: float, y: float, length: float, turn: float, margin: float) -> float:
    """When a disc that is fixed to the moving frame meets a capsule, or FAR."""
    vx, vy = length - turn * y, turn * x
    speed = math.sqrt(vx * vx + vy * vy)
    if not speed:
        return FAR
    if turn:
        return arc_travel(capsule, (x, y, vx / speed, vy / speed, turn / speed), margin) / speed
    return float(travel(capsule, x, y, vx / speed, vy / speed, margin)) / speed


@jitable
def _height(edge: Capsule, x: float, y: float) -> float:
    """How far a point is to the right of an edge's line, which for a hull is outside."""
    start_x, start_y, ux, uy, _, _ = edge
    return float((x - start_x) * uy - (y - start_y) * ux)
