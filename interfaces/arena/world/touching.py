"""Add to a robot's contacts the food, things and regions that it touched, however fast it went."""

import math

from animat.interfaces.arena.world.task import Task
from animat.interfaces.arena.world.tracker import Tracker
from animat.jit.state import kernel
from animat.sim.bodies.contacts import PASSED, TOUCHED
from animat.sim.bodies.robot import Robot
from animat.sim.bodies.table import NOBODY
from animat.sim.geometry.capsules import FAR, SKIN, Capsule, offset, within
from animat.sim.geometry.regions import crosses, holds

_SHORT = 1e-6  # metres. A thing that lies against a wall is not behind it


class Touching(Task):
    trackers: tuple[Tracker, ...]
    regions: int  # their label. A robot is in one only when its pose is

    def __init__(self, trackers: tuple[Tracker, ...], regions: int) -> None:
        self.trackers, self.regions = trackers, regions

    @kernel
    def visit(self, robot: int) -> None:
        tracker = self.trackers[robot]
        body, bodies = tracker.robot, tracker.robot.bodies
        dx, dy = body.x - tracker.from_x, body.y - tracker.from_y
        length = max(math.sqrt(dx * dx + dy * dy), 1 / FAR)
        path = (tracker.from_x, tracker.from_y, dx / length, dy / length, length, body.hull.inner)
        # These rows are listed after room for the solid ones, which `_is_behind_solid` looks for meanwhile.
        start, reach = bodies.solids, body.extent + length + _SHORT
        for index in range(start, bodies.scan(body.x, body.y, reach, start, bodies.count, NOBODY, start)):
            row = bodies.found[index]
            label, member, patch = bodies.labels[row], bodies.members[row], bodies.patch(row)
            x, y, _, _, radius = patch
            if label == self.regions:
                inside = holds(patch, body.x, body.y)
                if inside or crosses(patch, path):
                    body.contacts.add(label, member, TOUCHED if inside else PASSED, 0.0, 0.0)
            else:
                ahead, left = body.to_own(x, y)
                overlaps = within(path, x, y, radius) or body.hull.distance(ahead, left) <= radius
                if overlaps and not self._is_behind_solid(body, path, x, y):
                    body.contacts.add(label, member, TOUCHED, 0.0, 0.0)

    def _is_behind_solid(self, robot: Robot, path: Capsule, x: float, y: float) -> bool:
        """Whether an obstacle lies between a robot's path and the middle of a thing."""
        (dx, dy), bodies = offset(path, x, y), robot.bodies
        distance = math.sqrt(dx * dx + dy * dy)
        if distance <= _SHORT:
            return False
        from_x, from_y, dx, dy, length = x - dx, y - dy, dx / distance, dy / distance, distance - _SHORT
        hidden = robot.scenery.cast(from_x, from_y, dx, dy, length) < length
        for index in range(bodies.scan(from_x, from_y, length, bodies.pushable, bodies.solids, NOBODY, 0)):
            row = bodies.found[index]  # a mover that is only passing over the thing does not hide it
            hidden |= bodies.stops(row, from_x, from_y, dx, dy, SKIN) < length and bodies.gap(row, x, y) > 0
        return hidden
