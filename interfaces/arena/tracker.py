"""One robot in the arena, with all that is counted about it."""

import math

from animat.interfaces.arena.cells import Cells
from animat.interfaces.metrics import FIRST_OWN
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Status
from animat.jit.arrays import Floats
from animat.jit.random import Stream
from animat.jit.state import State, kernel
from animat.sim.bodies.places import Places
from animat.sim.bodies.robot import IDLE, TURN_LEFT, TURN_RIGHT, Robot
from animat.sim.geometry.capsules import FAR

COUNTERS = ("collisions", "forward", "cells", "distance", "food", "goals")
COLLISIONS, FORWARD, CELLS, DISTANCE, FOOD, GOALS, FIRST_REGION = range(FIRST_OWN, FIRST_OWN + 7)


class Tracker(State):
    """Detectors and rewards read the last finished step from here."""

    saved = (
        "robot as body",
        "stream",
        "drift",
        "next_drift",
        "cells",
        "age",
        "action",
        "advanced",
        "reversed",
        "eaten",
        "approach",
        "from_x",
        "from_y",
    )

    robot: Robot
    status: Status
    counts: Floats  # its row of the world's
    places: Places
    stream: Stream  # for its starts
    drift: Stream
    noise: float  # radians a step
    next_drift: float  # drawn a step early, so that the processor works it out in the background
    has_start: bool
    start_x: float
    start_y: float
    start_heading: float  # FAR for a random one
    cells: Cells
    age: int  # steps in this episode
    action: int
    advanced: bool  # it moved, and met nothing
    reversed: bool  # it turned straight after the opposite turn
    eaten: int
    approach: float  # metres gained on the nearest food or goal
    from_x: float  # where the step under way began
    from_y: float

    def __init__(
        self,
        name: str,
        settings: RobotSettings,
        robot: Robot,
        status: Status,
        counts: Floats,
        places: Places,
        seed: int,
    ) -> None:
        self.name, self.settings = name, settings
        self.robot, self.status, self.counts, self.places = robot, status, counts, places
        self.stream, self.drift = Stream(seed, f"{name}/start"), Stream(seed, f"{name}/drift")
        self.noise, self.cells, self.action = math.radians(settings.heading_noise), Cells(), IDLE
        self.next_drift = self.noise * self.drift.normal()
        if settings.start is not None:
            self.has_start, self.start_x, self.start_y = True, *settings.start[:2]
            self.start_heading = math.radians(settings.start[2] % 360) if len(settings.start) > 2 else FAR

    def finish_step(self) -> None:
        robot, step, counts = self.robot, self.robot.step, self.counts
        self.reversed = (
            min(self.action, step.action) == TURN_LEFT and max(self.action, step.action) == TURN_RIGHT
        )
        self.action, self.advanced = step.action, step.distance > 0 and not step.bumped
        self.status.bumped = step.bumped
        counts[COLLISIONS] += step.bumped
        counts[FORWARD] += self.advanced
        counts[CELLS] += self.cells.visit(robot.x, robot.y)
        counts[DISTANCE] += step.distance
        step.clear()
        if self.noise:
            robot.face(robot.heading + self.next_drift)
            self.next_drift = self.noise * self.drift.normal()
        self.age += 1
        self.report()

    def report(self) -> None:
        robot, status = self.robot, self.status
        status.x, status.y, status.heading = robot.x, robot.y, robot.heading

    def put(self, x: float, y: float, heading: float) -> None:
        self.robot.crowd.put(self.robot, x, y)
        self.robot.face(heading)
        self.from_x, self.from_y = x, y
        self.report()

    @kernel
    def go_to_start(self, anywhere: bool) -> bool:
        """Go to its own start if that is free, or else to a random place. False if there is no room."""
        robot, x, y, heading = self.robot, self.start_x, self.start_y, self.start_heading
        if anywhere or not self.has_start or not robot.fits(x, y):
            row = self.places.draw(self.stream, robot.number)
            if row < 0:
                return False
            x, y, heading = self.places.points[row, 0], self.places.points[row, 1], FAR
        self.put(x, y, self.stream.between(-math.pi, math.pi) if heading == FAR else heading)
        return True
