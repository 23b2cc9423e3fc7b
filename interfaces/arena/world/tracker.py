"""One robot in the arena, with all that is counted about it."""

import math
from typing import Any

from animat.interfaces.arena.world.cells import Cells
from animat.interfaces.arena.world.course import Trip
from animat.interfaces.arena.world.headway import Headway
from animat.interfaces.arena.world.task import Task
from animat.interfaces.metrics import FIRST_OWN
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Status
from animat.jit.arrays import Floats, floats
from animat.jit.random import Stream
from animat.jit.state import State, bounded, kernel, virtual
from animat.sim.bodies.contacts import KIND, LABEL, MEMBER, PRESSED
from animat.sim.bodies.dials import Dial, RandomDial
from animat.sim.bodies.drives import Drive
from animat.sim.bodies.motion import Motion
from animat.sim.bodies.robot import BACK, IDLE, TURN_LEFT, TURN_RIGHT, Robot
from animat.sim.geometry.capsules import FAR

COUNTERS = (
    *("collisions", "contacts", "struck", "forward", "cells", "distance"),
    *("food", "goals", "stops", "least_gap", "windows"),
)
(
    COLLISIONS,
    CONTACTS,
    STRUCK,
    FORWARD,
    CELLS,
    DISTANCE,
    FOOD,
    GOALS,
    STOPS,
    LEAST_GAP,
    WINDOWS,
    FIRST_REGION,
) = range(FIRST_OWN, FIRST_OWN + len(COUNTERS) + 1)

_WIDEST_GAP = 1.0  # metres
_NOISE_TIME = 0.1  # seconds of motion in which the heading drifts by `heading_noise`
_TRIES = 64  # at a start with room for an outline


class Tracker(State):
    """Detectors and rewards read the last finished step from here."""

    saved = (
        *("robot", "stream", "drift", "next_drift", "dials", "cells", "least_gap", "headway"),
        *("age", "leg", "origin_x", "origin_y", "shortest", "travelled", "finished"),
        *("hit_label", "hit_member", "hit_x", "hit_y", "jam_x", "jam_y"),
        *("action", "advanced", "from_x", "from_y"),
    )

    robot: Robot
    motion: Motion
    drives: tuple[Drive, ...]  # one for each effector that moves it
    dials: tuple[RandomDial, ...]
    status: Status
    counts: Floats  # its row of the world's
    prices: Floats  # what its reward pays for one unit of each counter that is tallied
    aims: tuple[Task, ...]  # these pay it for getting nearer to something
    stream: Stream  # for its starts
    drift: Stream
    noise: Dial  # degrees
    noise_scale: float  # from those to radians in one step
    # This is drawn a step early, so that the processor works it out in the background.
    next_drift: float = bounded(-1000, 1000)

    # This window
    cells: Cells
    least_gap: float = bounded(0, _WIDEST_GAP)

    # This episode
    age: int = bounded(0, FAR)  # steps
    leg: int = bounded(0, lambda self: max(len(self.settings.goals) - 1, 0))  # which of its goals is next
    origin_x: float = bounded(-FAR, FAR)  # of this leg
    origin_y: float = bounded(-FAR, FAR)
    shortest: float = bounded(0, math.inf)  # the sum of the shortest paths of the legs before
    travelled: float = bounded(0, FAR)
    headway: Headway
    finished: bool  # an episode has ended since the arena was last renewed

    # Its last collision
    hit_label: int
    hit_member: int
    hit_x: float = bounded(-FAR, FAR)  # the point of contact, or FAR if there has been none
    hit_y: float = bounded(-FAR, FAR)
    jam_x: float = bounded(-FAR, FAR)  # where it stood, or FAR once it has got clear
    jam_y: float = bounded(-FAR, FAR)

    # The last step
    action: int = bounded(IDLE, BACK)
    advanced: bool  # it moved ahead, and met nothing
    reversed: bool  # it turned straight after the opposite turn
    earned: float  # from tallies and aims
    from_x: float = bounded(-FAR, FAR)  # where the step under way began
    from_y: float = bounded(-FAR, FAR)

    def __init__(
        self, name: str, settings: RobotSettings, robot: Robot, status: Status, counts: Floats, seed: int
    ) -> None:
        self.name, self.settings = name, settings
        self.robot, self.status, self.counts, self.prices = robot, status, counts, floats(len(counts))
        self.motion, self.drives, self.aims = Motion(robot), (), ()
        self.stream, self.drift = Stream(seed, f"{name}/start"), Stream(seed, f"{name}/drift")
        self.drawn = {
            key: RandomDial(*span, Stream(seed, f"{name}/{key}")) for key, span in settings.ranges.items()
        }
        self.dials, self.noise = tuple(self.drawn.values()), self.dial(settings, "heading_noise")
        self.noise_scale = math.radians(1) * math.sqrt(robot.dt / _NOISE_TIME)
        self.cells, self.headway = Cells(), Headway(robot.stride)

    def dial(self, owner: Any, key: str) -> Dial:
        """A key of its settings, or of one of its modules', as `randomise` leaves it. No limit is FAR."""
        path = next(path for path, part in self.settings.parts().items() if part is owner)
        value = getattr(owner, key)
        return self.drawn.get(path + key) or Dial(FAR if value is None else value)

    # Counting

    def tally(self, counter: int, amount: float) -> None:
        """Count something that its reward may pay for."""
        self.counts[counter] += amount
        self.earned += self.prices[counter] * amount

    def begin_window(self) -> None:
        self.cells.clear()
        # The counter rises by the widest gap and falls with the least, so its gain in a window is the least.
        self.least_gap = _WIDEST_GAP
        self.counts[LEAST_GAP] += _WIDEST_GAP
        self.counts[WINDOWS] += 1

    def finish_step(self, cell: float) -> None:
        robot, step, counts = self.robot, self.robot.step, self.counts
        self.reversed = (
            min(self.action, step.action) == TURN_LEFT and max(self.action, step.action) == TURN_RIGHT
        )
        self.action, self.advanced = step.action, step.ahead > 0 and not step.bumped
        self.status.bumped, self.earned = step.bumped, 0.0
        if step.bumped or self.jam_x < FAR:
            self._follow_jam()
        counts[FORWARD] += self.advanced
        counts[CELLS] += self.cells.visit(robot.x, robot.y, cell)
        counts[DISTANCE] += step.distance
        self.travelled += step.distance
        self.headway.update(robot.x, robot.y)
        turn = self.next_drift * self.noise.value * self.noise_scale
        if step.effort < 1:
            turn *= math.sqrt(step.effort)
        if self.least_gap and not robot.is_clear(self.least_gap):
            self._narrow_gap()
        robot.end_step()
        if self.noise.high:
            if turn:
                self.motion.drift(turn)
            self.next_drift = self.drift.normal()
        self.age += 1
        self.report()

    def _follow_jam(self) -> None:
        """Collisions are one contact until the robot has got its own radius away from the last of them."""
        robot, contacts = self.robot, self.robot.contacts
        dx, dy = robot.x - self.jam_x, robot.y - self.jam_y
        if dx * dx + dy * dy > robot.extent * robot.extent:
            self.jam_x = FAR
        if robot.step.bumped:
            self.counts[COLLISIONS] += 1
            self.counts[CONTACTS] += self.jam_x == FAR
            self.counts[STRUCK] += robot.step.struck
            self.jam_x, self.jam_y = robot.x, robot.y
            for row in range(contacts.stop - 1, contacts.count - 1, -1):
                if contacts.rows[row, KIND] == PRESSED:
                    self.hit_label, self.hit_member = contacts.rows[row, LABEL], contacts.rows[row, MEMBER]
                    self.hit_x, self.hit_y = robot.to_world(contacts.points[row, 0], contacts.points[row, 1])

    def _narrow_gap(self) -> None:
        gap = least = self.least_gap
        for item in range(self.robot.around.count):
            gap = max(min(gap, self.robot.hull.gap(item)), 0.0)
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
        self.next_drift, self.hit_label, self.hit_member = self.drift.normal(), 0, 0
        status.terminated = status.truncated = status.succeeded = self.advanced = self.reversed = False
        status.score, self.earned, self.least_gap, self.hit_x, self.hit_y = 0.0, 0.0, 0.0, FAR, FAR

    def begin_episode(self) -> None:
        self.age, self.leg, self.action, self.status.bumped = 0, 0, IDLE, False
        self.robot.contacts.clear()

    def draw_dials(self) -> None:
        for dial in self.dials:
            dial.draw()

    def put(self, x: float, y: float, heading: float) -> None:
        self.robot.put(x, y)
        self.robot.face(heading)
        self.from_x, self.from_y, self.jam_x, self.jam_y = x, y, FAR, FAR
        self.report()

    def set_off(self) -> None:
        """Begin a journey from rest, from where it stands."""
        robot = self.robot
        robot.halt()
        for drive in self.drives:
            drive.stop()
        self.headway.begin(robot.x, robot.y, robot.cos, robot.sin)
        self.origin_x, self.origin_y, self.shortest, self.travelled = robot.x, robot.y, 0.0, 0.0

    @virtual
    @kernel
    def go_to_start(self, trip: Trip, anywhere: bool) -> bool:
        """Go to its own start if that is free, or else to a random place. False if there is no room."""
        robot, own = self.robot, trip.has_start and not anywhere
        # Only some headings may suit an outline, so it has several tries at each kind of start.
        tries = 1 if robot.hull.centred else _TRIES
        own = own and (not robot.hull.centred or robot.fits(trip.x, trip.y, 0.0))
        for attempt in range(0 if own else tries, 2 * tries):
            x, y, heading = trip.x, trip.y, trip.heading
            if attempt >= tries:
                if not trip.places.draw(self.stream, robot.number):
                    return False
                x, y, heading = trip.places.x, trip.places.y, FAR
            if heading == FAR:
                heading = self.stream.between(-math.pi, math.pi)
            if robot.hull.centred or robot.fits(x, y, heading):
                self.put(x, y, heading)
                self.set_off()
                return True
        return False
