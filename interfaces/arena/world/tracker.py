"""One robot in the arena, with all that is counted about it."""

import math

from animat.interfaces.arena.world.cells import Cells
from animat.interfaces.arena.world.course import Trip
from animat.interfaces.arena.world.headway import Headway
from animat.interfaces.metrics import FIRST_OWN
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Status
from animat.jit.arrays import Floats
from animat.jit.random import Stream
from animat.jit.state import State, kernel, virtual
from animat.sim.bodies.robot import BACK, IDLE, TURN_LEFT, TURN_RIGHT, Robot
from animat.sim.geometry.capsules import FAR

COUNTERS = ("collisions", "forward", "cells", "distance", "food", "goals", "struck", "least_gap", "windows")
COLLISIONS, FORWARD, CELLS, DISTANCE, FOOD, GOALS, STRUCK, LEAST_GAP, WINDOWS, FIRST_REGION = range(
    FIRST_OWN, FIRST_OWN + len(COUNTERS) + 1
)

OUTCOMES = (None, "goal", "collision", "timeout", "ended")
NO_OUTCOME, GOAL, COLLISION, TIMEOUT, ENDED = range(len(OUTCOMES))

_WIDEST_GAP = 1.0  # metres


class Tracker(State):
    """Detectors and rewards read the last finished step from here."""

    saved = (
        *("robot as body", "stream", "drift", "next_drift", "cells", "least_gap", "headway"),
        *("age", "origin_x", "origin_y", "travelled", "ending", "finished"),
        *("action", "advanced", "pace", "reversed", "eaten", "approach", "progress", "from_x", "from_y"),
    )

    robot: Robot
    status: Status
    counts: Floats  # its row of the world's
    stream: Stream  # for its starts
    drift: Stream
    noise: float  # radians a step
    next_drift: float  # drawn a step early, so that the processor works it out in the background
    paid_for_progress: bool  # or else it is not worked out

    # This window
    cells: Cells
    least_gap: float
    slack: float  # it can go this far before the gap can be less than that
    slack_version: int  # of the scenery

    # This episode
    age: int  # steps
    origin_x: float
    origin_y: float
    travelled: float
    headway: Headway
    ending: int  # how the last one ended, from OUTCOMES
    finished: bool  # one has ended since the arena was last renewed

    # The last step
    action: int
    advanced: bool  # it moved ahead, and met nothing
    pace: float  # how much of the `forward` reward it earned
    reversed: bool  # it turned straight after the opposite turn
    eaten: int
    approach: float  # metres gained on the nearest food or goal
    progress: float  # the same, along the shortest free path
    from_x: float  # where the step under way began
    from_y: float

    def __init__(
        self, name: str, settings: RobotSettings, robot: Robot, status: Status, counts: Floats, seed: int
    ) -> None:
        self.name, self.settings = name, settings
        self.robot, self.status, self.counts = robot, status, counts
        self.stream, self.drift = Stream(seed, f"{name}/start"), Stream(seed, f"{name}/drift")
        self.noise, self.cells = math.radians(settings.heading_noise), Cells()
        self.headway = Headway(robot.stride)

    @property
    def outcome(self) -> str | None:
        """How its last episode ended: "goal", "collision", "timeout", or "ended" for any other reason."""
        return OUTCOMES[self.ending]

    def restored(self) -> None:
        self.check("action", IDLE, BACK)
        self.check("ending", NO_OUTCOME, ENDED)
        self.check("least_gap", 0, _WIDEST_GAP)
        self.check("next_drift", -1000, 1000)
        for name in ("age", "travelled", "eaten"):
            self.check(name, 0, FAR)
        for name in ("origin_x", "origin_y", "from_x", "from_y", "pace", "approach", "progress"):
            self.check(name, -FAR, FAR)
        self.slack = 0.0

    # Counting

    def begin_window(self) -> None:
        self.cells.clear()
        # The counter rises by the widest gap and falls with the least, so its gain in a window is the least.
        self.least_gap, self.slack = _WIDEST_GAP, 0.0
        self.counts[LEAST_GAP] += _WIDEST_GAP
        self.counts[WINDOWS] += 1

    def finish_step(self, cell: float) -> None:
        robot, step, counts = self.robot, self.robot.step, self.counts
        self.reversed = (
            min(self.action, step.action) == TURN_LEFT and max(self.action, step.action) == TURN_RIGHT
        )
        self.action, self.advanced = step.action, step.ahead > 0 and not step.bumped
        self.pace, self.status.bumped = 0.0 if step.bumped else step.pace, step.bumped
        counts[COLLISIONS] += step.bumped
        counts[STRUCK] += step.struck
        counts[FORWARD] += self.advanced
        counts[CELLS] += self.cells.visit(robot.x, robot.y, cell)
        counts[DISTANCE] += step.distance
        self.travelled += step.distance
        self.headway.update(robot.x, robot.y)
        self.slack -= step.distance
        if self.least_gap and (self.slack <= 0 or self.slack_version != robot.scenery.version):
            self._measure_gap()
        robot.end_step()
        if self.noise:
            robot.face(robot.heading + self.next_drift)
            self.next_drift = self.noise * self.drift.normal()
        self.age += 1
        self.report()

    def _measure_gap(self) -> None:
        """Alone among things that stand still, it looks further, and then need not look for a while."""
        robot, least = self.robot, self.least_gap
        gap = robot.gap(least + 2 * robot.radius if len(robot.crowd.bodies) == 1 else least)
        self.slack, self.slack_version = gap - least - 1e-9, robot.scenery.version
        if gap < least:
            self.counts[LEAST_GAP] += gap - least
            self.least_gap = gap

    def report(self) -> None:
        robot, status = self.robot, self.status
        status.x, status.y, status.heading = robot.x, robot.y, robot.heading

    # Episodes

    def end(self, succeeded: bool) -> None:
        """End its episode with this step. Of two reasons to end it, a failure wins."""
        status = self.status
        status.succeeded = succeeded and (status.succeeded or not status.terminated)
        status.terminated = True

    def begin_run(self) -> None:
        """Forget all that has happened, once its streams have been seeded."""
        status, self.robot.swapped = self.status, False
        self.robot.step.clear()
        self.cells.clear()
        self.next_drift, self.ending = self.noise * self.drift.normal(), NO_OUTCOME
        status.terminated = status.truncated = status.succeeded = self.advanced = self.reversed = False
        status.score = self.pace = self.approach = self.progress = self.least_gap = 0.0
        self.eaten = 0

    def put(self, x: float, y: float, heading: float) -> None:
        self.robot.crowd.put(self.robot, x, y)
        self.robot.face(heading)
        self.from_x, self.from_y, self.slack = x, y, 0.0
        self.report()

    def set_off(self) -> None:
        """Begin a journey from rest, from where it stands."""
        self.robot.halt()
        self.headway.begin(self.robot.x, self.robot.y, self.robot.cos, self.robot.sin)
        self.origin_x, self.origin_y, self.travelled = self.robot.x, self.robot.y, 0.0

    @virtual
    @kernel
    def go_to_start(self, trip: Trip, anywhere: bool) -> bool:
        """Go to its own start if that is free, or else to a random place. False if there is no room."""
        robot, x, y, heading = self.robot, trip.x, trip.y, trip.heading
        if anywhere or not trip.has_start or not robot.fits(x, y):
            if not trip.places.draw(self.stream, robot.number):
                return False
            x, y, heading = trip.places.x, trip.places.y, FAR
        self.put(x, y, self.stream.between(-math.pi, math.pi) if heading == FAR else heading)
        self.set_off()
        return True
