"""Build an arena's robots and courses, change between the courses, and begin again with a new seed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from animat.files.errors import InputError
from animat.files.settings import Violation
from animat.interfaces.arena.world.arena import (
    ANY_COURSE,
    LAID_OUT,
    NO_ROOM_FOR_FOOD,
    NO_ROOM_TO_SCATTER,
    Arena,
)
from animat.interfaces.arena.world.course import Course, Shared
from animat.interfaces.arena.world.plan import ArenaPlan
from animat.interfaces.arena.world.targets import Targets
from animat.interfaces.arena.world.tracker import COUNTERS, Tracker
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Unbuildable
from animat.jit.random import Stream
from animat.jit.snapshot import walk
from animat.jit.state import exclusive
from animat.sim.bodies.crowd import Crowd
from animat.sim.bodies.robot import Robot
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.scenery import Scenery
from animat.sim.maps.scatter import NO_ROOM
from animat.sim.maps.site import Site


class BuiltArena(Arena):
    """Every course is built and checked at once, so that changing course only repoints a few fields."""

    def __init__(self, plan: ArenaPlan, robots: Mapping[str, RobotSettings], seed: int, dt: float) -> None:
        self.plan, self.region_names = plan, plan.region_names()
        super().__init__(len(robots), (*COUNTERS, *(f"entered:{name}" for name in self.region_names)))
        self.trackers = ()
        self.add_counters(plan.more_counters())
        self.dt, self.crowd, self.radii = dt, Crowd(dt), tuple(robot.radius for robot in robots.values())
        self.stream, self.picker = Stream(seed, "scatter"), Stream(seed, "course")
        self.choices, self.renews = len(plan.courses), bool(plan.renew)
        self.each_episode = plan.renew is True or bool(plan.courses)
        self.period = 0 if isinstance(plan.renew, bool) else plan.renew
        self._build_robots(robots, seed)
        self._build_courses(robots, seed)
        self.extensions = plan.extensions(self, seed)
        self._streams = [state for _, state in walk(self) if isinstance(state, Stream)]
        for number in range(len(self.courses)):
            with self._blaming(number):
                self._check(self._begin(seed, number))
        if plan.courses:
            self._begin(seed, ANY_COURSE)

    def _build_robots(self, robots: Mapping[str, RobotSettings], seed: int) -> None:
        site = Site((1.0, 1.0))
        nowhere = Scenery(site.bounds, site.walls)  # until they enter a course
        bodies = [
            Robot(nowhere, self.crowd, robot.radius, robot.speed * self.dt) for robot in robots.values()
        ]
        self.crowd.enlist(bodies, ())
        self.trackers = tuple(
            Tracker(name, settings, body, status, counts, seed)
            for (name, settings), body, status, counts in zip(
                robots.items(), bodies, self.statuses, self.counts
            )
        )

    def _build_courses(self, robots: Mapping[str, RobotSettings], seed: int) -> None:
        plan, bodies = self.plan, tuple(tracker.robot for tracker in self.trackers)
        given = [(file.name, file.on(plan), file.start) for file in plan.courses] or [("", plan, None)]
        shared = Shared(
            dict(robots),
            bodies,
            self.crowd,
            self.region_names,
            len(given),
            self.renews,
            self.dt,
            plan.kept_clear(),
        )
        self.courses: list[Course] = []
        for number, course in enumerate(given):
            with self._blaming(number):
                self.courses.append(Course(*course, shared))
        pieces = max(course.pieces for course in self.courses)
        self.targets = Targets(self.trackers, pieces, max(len(c.plan.regions) for c in self.courses), seed)
        self._point_at(0)
        self.solids.enlist()

    def add_counters(self, names: Sequence[str]) -> None:
        super().add_counters(names)
        for tracker, counts in zip(self.trackers, self.counts):
            tracker.counts = counts

    # Changing course

    def enter(self, number: int) -> None:
        self._change_course(number)
        if self.solids.scatters and not self.renews:  # so that the course has one layout for the whole run
            self.stream.reseed(self.seed if self.course.plan.seed is None else self.course.plan.seed)

    def _change_course(self, number: int) -> None:
        left = self.course
        if number == self.number:
            return left.undo_edits()
        left.leave()
        self._point_at(number)
        if left.solids.movers or self.solids.movers:
            self.solids.enlist()

    def _point_at(self, number: int) -> None:
        self.number, course = number, self.courses[number]
        self.course = self.targets.course = course
        self.solids = course.solids
        for tracker in self.trackers:
            tracker.robot.enter(course.solids.scenery)

    # Beginning a run

    @exclusive
    def reseed(self, seed: int, course: int | None = None) -> bool:
        """As for any world. Given the number of a course, the first episode is on that one."""
        if course is not None and not 0 <= course < len(self.courses):
            raise InputError(
                f"there is no course {course}; they are numbered from 0 to {len(self.courses) - 1}"
            )
        return self._begin(seed, ANY_COURSE if course is None else course) == LAID_OUT

    def _begin(self, seed: int, course: int) -> int:
        self.seed, room_seed = seed, seed if self.plan.seed is None else self.plan.seed
        self.course.undo_edits()
        for stream in self._streams:
            stream.reseed(room_seed if stream is self.stream or stream is self.targets.stream else seed)
        self.counts.fill(0)
        self.targets.inside.fill(False)
        return self.begin_run(course)

    # Mistakes that show only once a course is laid out

    @contextmanager
    def _blaming(self, number: int) -> Iterator[None]:
        """Name the course's file in an error about it."""
        try:
            yield
        except Unbuildable as error:
            if not self.plan.courses:
                raise
            key, cause = error.violation
            dotted = ".".join(map(str, ("robot", *key[2:]) if key[0] == "robots" else key))
            file = self.plan.courses[number].file
            raise Unbuildable((("world", "courses", number), f"in {file}: {dotted}: {cause}")) from None

    def _check(self, result: int) -> None:
        if violation := next(self._violations(result), None):
            raise Unbuildable(violation)

    def _violations(self, result: int) -> Iterator[Violation]:
        course, scenery = self.course, self.solids.scenery
        if result == NO_ROOM_TO_SCATTER:
            number = course.scatter_numbers[str(self.solids.scatters[self.solids.failed].settings.name)]
            yield ("world", "obstacles", number), NO_ROOM
        for tracker, trip in zip(self.trackers, course.trips):
            displaced = trip.has_start and (tracker.robot.x, tracker.robot.y) != (trip.x, trip.y)
            if displaced and (cause := self.obstruction(tracker, trip.x, trip.y)):
                yield ("robots", tracker.name, "start"), cause
        for tracker in self.trackers:
            if tracker.robot.x == FAR:
                cause = f"there is no free place for a robot of radius {tracker.robot.radius:g} m"
                yield ("robots", tracker.name, "radius"), cause
        for piece, (x, y) in enumerate(course.food_at):
            if scenery.clearance(x, y, 0, scenery.used) < 0:
                yield ("world", "food", "at", piece), "is inside an obstacle or outside the arena"
        if result == NO_ROOM_FOR_FOOD:
            yield ("world", "food"), "there is no free place for food"
        for extension in self.extensions:
            yield from extension.violations()

    def obstruction(self, tracker: Tracker, x: float, y: float) -> str | None:
        """Why a robot cannot stand at a point, if it cannot."""
        if tracker.robot.fits(x, y):
            return None
        radius, where = (
            tracker.robot.radius,
            f"a robot of radius {tracker.robot.radius:g} m at ({x:g}, {y:g})",
        )
        left, bottom, right, top = self.course.site.bounds
        if not (left <= x <= right and bottom <= y <= top):
            return f"{where} is outside the arena, which spans ({left:g}, {bottom:g}) to ({right:g}, {top:g})"
        if name := self.solids.at(x, y, radius):
            return f"{where} is inside the obstacle '{name}'"
        for other in self.trackers:
            if other is not tracker and other.robot.clearance(x, y) < radius:
                return f"{where} is inside the robot '{other.name}'"
        return f"{where} is inside a wall"

    # Saving

    def remember(self) -> Any:
        return {"course": self.number, "seed": self.seed}

    def recall(self, memo: Any) -> None:
        if memo["course"] not in range(len(self.courses)) or not isinstance(memo["seed"], int):
            raise ValueError("the course should be one of the scenario's, and the seed a whole number")
        self.seed = memo["seed"]
        if memo["course"] != self.number:
            self._change_course(int(memo["course"]))

    def upgrade(self, old: dict[str, Any]) -> None:
        for name in [name for name in old if name.startswith("targets.0.")]:
            old[name.replace("targets.0.", "targets.")] = old.pop(name)

    def restored(self) -> None:
        self.check("steps", 0, FAR)
        self.solids.enlist()
