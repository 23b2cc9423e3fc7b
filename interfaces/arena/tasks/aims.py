"""Pay for getting nearer. Only the robot's own motion counts, so a light that drifts closer earns nothing."""

import math

from animat.interfaces.arena.tasks.landmarks import Landmark
from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.task import Task
from animat.jit.state import kernel
from animat.sim.geometry.capsules import FAR


class Approach(Task):
    """In a straight line."""

    aim: Landmark
    price: float  # of a metre

    def __init__(self, aim: Landmark, price: float) -> None:
        self.aim, self.price = aim, price

    @kernel
    def visit(self, robot: int) -> None:
        aim, tracker = self.aim, self.aim.arena.trackers[robot]
        aim.find(robot, tracker.from_x, tracker.from_y)
        if aim.distance < FAR:
            dx, dy = aim.x - tracker.robot.x, aim.y - tracker.robot.y
            tracker.earned += self.price * (aim.distance - math.sqrt(dx * dx + dy * dy))


class Progress(Task):
    """Along the shortest free path to food or the goal."""

    arena: Arena
    price: float

    def __init__(self, arena: Arena, price: float) -> None:
        self.arena, self.price = arena, price

    @kernel
    def visit(self, robot: int) -> None:
        tracker = self.arena.trackers[robot]
        if tracker.robot.x != tracker.from_x or tracker.robot.y != tracker.from_y:
            before = self._distance(robot, tracker.from_x, tracker.from_y)
            after = self._distance(robot, tracker.robot.x, tracker.robot.y)
            tracker.earned += self.price * (before - after) if max(before, after) < FAR else 0.0

    def _distance(self, robot: int, x: float, y: float) -> float:
        leg, pieces = self.arena.leg(robot), self.arena.pieces
        for field in leg.to_food:
            if not field.is_current(pieces.edition):
                leg.aim(field, pieces.edition)
                reach = self.arena.course.food_radius + field.radius
                for piece in range(len(pieces.xs)):
                    if pieces.shown[piece]:
                        field.add_target(pieces.xs[piece], pieces.ys[piece], 0.0, 0.0, reach)
            return field.distance(x, y)
        return leg.distance(x, y)
