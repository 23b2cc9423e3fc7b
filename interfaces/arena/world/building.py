"""Build an arena's robots and courses, change between the courses, and begin again with a new seed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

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
from animat.interfaces.arena.world.plan import MAX_REGIONS, ArenaPlan
from animat.interfaces.arena.world.task import Task
from animat.interfaces.arena.world.touching import Touching
from animat.interfaces.arena.world.tracker import COUNTERS, Tracker
from animat.interfaces.metrics import WINDOW
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Unbuildable
from animat.jit.random import Stream
from animat.jit.snapshot import walk
from animat.jit.state import exclusive
from animat.sim.bodies.motion import Pushing
from animat.sim.bodies.robot import Robot
from animat.sim.bodies.table import MOVER, ROBOT, SCENERY, Bodies, Group
from animat.sim.geometry.capsules import FAR
from animat.sim.geometry.regions import RegionSettings, patches_of
from animat.sim.geometry.scenery import Scenery
from animat.sim.maps.scatter import NO_ROOM
from animat.sim.maps.site import Site


class BuiltArena(Arena):
    """Every course is built and checked at once, so that changing course only repoints a few fields."""

    def __init__(self, plan: ArenaPlan, robots: Mapping[str, RobotSettings], seed: int, dt: float) -> None:
        self.plan, self.region_names, self.dt = plan, plan.region_names(), dt
        entries = (f"entered:{name}" for name in self.region_names)
        super().__init__(len(robots), (*COUNTERS, *entries, *plan.more_counters()))
        self.stream, self.picker = Stream(seed, "scatter"), Stream(seed, "course")
        self.food_stream, self.choices, self.renews = (
            Stream(seed, "food"),
            len(plan.courses),
            bool(plan.renew),
        )
        self.each_episode = plan.renew is True or bool(plan.courses)
        self.landmarks: dict[str, Any] = {}  # by label, as the tasks name them
        self._build_robots(robots, seed)
        self._build_courses(robots)
        self._build_tasks(seed)
        self._streams: list[Stream] = []
        for number in range(len(self.courses)):
            with self._blaming(number):
                self._check(self._begin(seed, number))
        if plan.courses:
            self._begin(seed, ANY_COURSE)

    def _build_robots(self, robots: Mapping[str, RobotSettings], seed: int) -> None:
        site, self.bodies = Site((1.0, 1.0)), Bodies()
        nowhere = Scenery(site.bounds, site.walls)  # until they enter a course
        self.trackers = tuple(
            Tracker(
                name,
                keys,
                Robot(nowhere, self.bodies, keys.outline, keys.top_speed * self.dt, self.dt),
                status,
                counts,
                seed,
            )
            for (name, keys), status, counts in zip(robots.items(), self.statuses, self.counts)
        )
        self.radii = tuple(tracker.robot.extent for tracker in self.trackers)

    def _build_courses(self, robots: Mapping[str, RobotSettings]) -> None:
        plan, bodies = self.plan, tuple(tracker.robot for tracker in self.trackers)
        given = [(file.name, file.on(plan), file.start) for file in plan.courses] or [("", plan, None)]
        shared = Shared(plan, dict(robots), bodies, self.region_names, plan.floor_labels())
        self.courses: list[Course] = []
        for number, course in enumerate(given):
            with self._blaming(number):
                self.courses.append(Course(*course, shared))

    def _build_tasks(self, seed: int) -> None:
        self._most_food = max(course.pieces for course in self.courses)
        self.pieces = Group(self.bodies, "food", self._most_food)
        self.zones = Group(self.bodies, "regions", len(self.region_names))
        self.tasks, self.touching = tuple(self.plan.tasks(self, seed)), ()
        self.bodies.enlist([tracker.robot for tracker in self.trackers])
        if self.plan.physics == "mujoco":
            self.tasks = (self._mujoco(), *self.tasks)
        elif self.bodies.pushable > self.bodies.robots:
            firsts = np.array([group.first for group in self.bodies.groups])
            for tracker in self.trackers:
                tracker.motion = Pushing(tracker.robot, firsts)
        self._shown: object = None
        self._point_at(0)
        self.solids.enlist()

    def _mujoco(self) -> Task:
        try:
            from animat.interfaces.arena.world.physics import Physics, refusals
        except ImportError as error:
            cause = f"needs MuJoCo, which the extra `physics` installs: {error}"
            raise Unbuildable((("world", "physics"), cause)) from None
        robots = {tracker.name: tracker.settings for tracker in self.trackers}
        for violation in refusals(robots, self.bodies.pushable - self.bodies.robots):
            raise Unbuildable(violation)
        return Physics(self)

    def add_task(self, task: Task) -> None:
        """Add one that a robot's module needs, before the first step. It goes before eating and goals."""
        place = len(self.tasks) - len(self.touching)
        self.tasks, self._streams = (*self.tasks[:place], task, *self.tasks[place:]), []

    def add_counters(self, names: Sequence[str]) -> None:
        super().add_counters(names)
        for tracker, counts in zip(self.trackers, self.counts):
            tracker.counts = counts

    def show_targets(self) -> None:
        """Bring the table's regions and food into step with the course."""
        course, zones = self.course, self.zones
        if (shown := (course.regions, course.food_radius, len(self.pieces.xs))) != self._shown:
            self._shown, patches = shown, patches_of(course.regions)
            members = [course.members[region.name] for region in course.regions]
            zones.resize(len(course.members))
            zones.shown[:], zones.shown[members] = False, True
            zones.xs[members], zones.ys[members] = patches[:, 0], patches[:, 1]
            zones.reshape(members, patches[:, 2:])
            self.pieces.reshape(slice(None), (0.0, 0.0, course.food_radius))
        if self.bodies.count > self.bodies.solids and not self.touching:
            self.touching = (Touching(self.trackers, zones.label),)
            self.tasks = (*self.tasks, self.plan.targets(self))

    # Changing course

    def enter(self, number: int) -> None:
        self._change_course(number)
        if not self.renews:  # so that the course has one layout for the whole run
            self.stream.reseed(self.seed if self.course.plan.seed is None else self.course.plan.seed)

    def _change_course(self, number: int) -> None:
        left = self.course
        if number == self.number:
            left.undo_edits()
            return self.show_targets()
        left.leave()
        self._point_at(number)
        if left.solids.movers or self.solids.movers:
            self.solids.enlist()

    def _point_at(self, number: int) -> None:
        self.number, course = number, self.courses[number]
        self.course, self.solids, self.floor = course, course.solids, course.floor
        self.period = self._period(course)
        for tracker in self.trackers:
            tracker.robot.enter(course.solids.scenery)
        self.show_targets()

    def _period(self, course: Course) -> int:
        """A world that changes with each episode must change all the same if no episode can end."""
        if type(self.plan.renew) is int or not self.each_episode:
            return int(self.plan.renew)
        ends = course.time_limit or course.end_on_collision or course.goals_among(course.plan.regions)
        by_modules = any(tracker.settings.ends_episodes for tracker in self.trackers)
        return 0 if ends or by_modules or self.plan.endings else WINDOW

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
        self.pieces.resize(self._most_food)
        self.show_targets()
        self._streams = self._streams or [state for _, state in walk(self) if isinstance(state, Stream)]
        for stream in self._streams:
            stream.reseed(room_seed if stream is self.stream or stream is self.food_stream else seed)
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
        course = self.course
        if result == NO_ROOM_TO_SCATTER:
            number = course.scatter_numbers[str(self.solids.scatters[self.solids.failed].settings.name)]
            yield ("world", "obstacles", number), NO_ROOM
        for tracker, trip in zip(self.trackers, course.trips):
            displaced = trip.has_start and (tracker.robot.x, tracker.robot.y) != (trip.x, trip.y)
            if displaced and (cause := self.obstruction(tracker, trip.x, trip.y, trip.heading % FAR)):
                yield ("robots", tracker.name, "start"), cause
        for tracker in self.trackers:
            if tracker.robot.x == FAR:
                key, words = tracker.settings.shape
                yield ("robots", tracker.name, key), f"there is no free place for a robot {words}"
        for piece, (x, y) in enumerate(course.food_at):
            if self.solids.refusal(x, y):
                yield ("world", "food", "at", piece), "is inside an obstacle or outside the arena"
        if result == NO_ROOM_FOR_FOOD:
            yield ("world", "food"), "there is no free place for food"
        for task in self.tasks:
            yield from task.violations()

    def obstruction(self, tracker: Tracker, x: float, y: float, heading: float) -> str | None:
        """Why a robot cannot stand in a pose, if it cannot."""
        robot, (left, bottom, right, top) = tracker.robot, self.course.site.bounds
        if robot.fits(x, y, heading):
            return None
        where = f"a robot {tracker.settings.shape[1]} at ({x:g}, {y:g})"
        if not (left <= x <= right and bottom <= y <= top):
            return f"{where} is outside the arena, which spans ({left:g}, {bottom:g}) to ({right:g}, {top:g})"
        if name := self.solids.at(x, y, robot.hull.inner):
            return f"{where} is inside the obstacle '{name}'"
        owners = robot.around.owners[: robot.around.count].tolist()  # `fits` has just gathered them
        inside = (self.name_of(*owner) for item, owner in enumerate(owners) if robot.hull.gap(item) < 0)
        return f"{where} is inside {next(inside, 'a wall')}"

    def name_of(self, label: int, member: int) -> str:
        """In words, the body that a contact names."""
        if label >= 0:
            return f"a {self.bodies.groups[label].name}"
        if label == ROBOT:
            return f"the robot '{self.trackers[member].name}'"
        movers = self.solids.movers[member : member + 1] if label == MOVER else ()
        name = self.solids.owner(member) if label == SCENERY else next((m.shape.name for m in movers), None)
        return f"the obstacle '{name}'" if name else "a wall"

    # Saving

    def remember(self) -> Any:
        regions = self.course.regions
        edited = None if regions is self.course.plan.regions else [r.model_dump(mode="json") for r in regions]
        return {"course": self.number, "seed": self.seed, "regions": edited}

    def recall(self, memo: Any) -> None:
        if memo["course"] not in range(len(self.courses)) or not isinstance(memo["seed"], int):
            raise ValueError("the course should be one of the scenario's, and the seed a whole number")
        self.seed = memo["seed"]
        if memo["course"] != self.number:
            self._change_course(int(memo["course"]))
        if (edited := memo["regions"]) != self.remember()["regions"]:
            regions = tuple(map(RegionSettings.model_validate, (edited or [])[:MAX_REGIONS]))
            self.course.plan_trips(
                self.course.plan.regions if edited is None else regions, self.course.has_food
            )

    def restored(self) -> None:
        if len(self.pieces.xs) < self._most_food:
            raise ValueError("there should be room for the food")
        self.solids.enlist()
        self.show_targets()
        if self.pieces.shown.any() and not self.course.has_food:
            self.course.plan_trips(self.course.regions, True)
