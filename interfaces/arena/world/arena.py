"""The arena as the compiled loop sees it."""

from animat.files.errors import InputError
from animat.interfaces.arena.world.course import Course
from animat.interfaces.arena.world.extension import Extension
from animat.interfaces.arena.world.targets import Targets
from animat.interfaces.arena.world.tracker import COLLISION, ENDED, GOAL, TIMEOUT, Tracker
from animat.interfaces.metrics import WINDOW
from animat.interfaces.world import World
from animat.jit.random import Stream
from animat.jit.state import kernel, virtual
from animat.sim.bodies.crowd import Crowd
from animat.sim.bodies.movers import advance_all
from animat.sim.bodies.obstacles import Obstacles
from animat.sim.bodies.robot import IDLE
from animat.sim.geometry.capsules import FAR

ANY_COURSE = -1
LAID_OUT, NO_ROOM_TO_SCATTER, NO_ROOM_FOR_ROBOT, NO_ROOM_FOR_FOOD = range(4)
_DRAWS = 50  # a renewed scatter is drawn again, up to so many times, while it leaves no way to a goal


class Arena(World):
    saved = (
        "solids as obstacles",
        "trackers as robots",
        "targets",
        "extensions",
        "steps",
        "stream",
        "picker",
    )

    course: Course  # the present one
    solids: Obstacles  # its obstacles
    crowd: Crowd
    trackers: tuple[Tracker, ...]
    targets: Targets
    extensions: tuple[Extension, ...]
    stream: Stream  # for scatters
    picker: Stream  # of courses
    choices: int  # courses to pick from, or 0
    renews: bool  # scatters are drawn again at each renewal
    each_episode: bool  # it is renewed once every robot has finished an episode
    period: int  # it is renewed every so many steps, or never if 0
    dt: float
    steps: int

    @kernel
    def advance(self) -> None:
        trackers = self.trackers
        robot = self.steps % len(trackers) if len(trackers) > 1 else 0  # each in turn rolls first
        for _ in range(len(trackers)):
            trackers[robot].robot.roll()
            robot = robot + 1 if robot + 1 < len(trackers) else 0
        advance_all(self.crowd, self.solids.movers)
        for extension in self.extensions:
            extension.advance()
        for robot in range(len(trackers)):
            self._finish_step(robot)
        self.steps += 1
        self.due = self.period > 0 and self.steps % self.period == 0

    def _finish_step(self, robot: int) -> None:
        course, tracker, status = self.course, self.trackers[robot], self.statuses[robot]
        if self.steps % WINDOW == 0:
            tracker.begin_window()
        tracker.finish_step(course.cell)
        status.terminated, status.succeeded, status.score = (
            course.end_on_collision and status.bumped,
            False,
            0.0,
        )
        tracker.eaten, tracker.approach, tracker.progress = 0, 0.0, 0.0
        for extension in self.extensions:
            extension.visit(robot)
        if self.targets.pieces or len(course.regions.counters):
            self.targets.visit(robot)
        tracker.from_x, tracker.from_y = status.x, status.y
        status.truncated = 0 < course.time_limit <= tracker.age and not status.terminated

    @kernel
    def restart(self, robot: int) -> None:
        if not 0 <= robot < len(self.trackers):
            raise InputError("there is no robot of that number")
        tracker, status = self.trackers[robot], self.statuses[robot]
        crashed = status.bumped and self.course.end_on_collision
        tracker.ending = (
            GOAL if status.succeeded else TIMEOUT if status.truncated else COLLISION if crashed else ENDED
        )
        tracker.finished = True
        if self.each_episode and len(self.trackers) == 1:
            return self.renew()
        tracker.go_to_start(self.course.trips[robot], False)
        self._begin_episode(robot)
        if self.each_episode:
            everyone = True
            for other in self.trackers:
                everyone &= other.finished
            self.due |= everyone  # not at once, since some robots have yet to be paid for this step

    def _begin_episode(self, robot: int) -> None:
        tracker = self.trackers[robot]
        tracker.age, tracker.action, tracker.status.bumped = 0, IDLE, False
        for extension in self.extensions:
            extension.restart(robot)

    # Laying out

    @kernel
    def renew(self) -> None:
        if self.lay_out(ANY_COURSE, self.each_episode) != LAID_OUT:
            raise InputError("the arena was drawn afresh, and had no room for its scatter, robots or food")

    @kernel
    def begin_run(self, course: int) -> int:
        """Go back to step 0, once the streams have been seeded."""
        self.steps = 0
        for tracker in self.trackers:
            tracker.begin_run()
        return self.lay_out(course, True)

    @virtual
    def enter(self, number: int) -> None:
        """Make a course the present one. That repoints compiled fields, which only Python can do."""
        raise NotImplementedError

    @virtual
    @kernel
    def lay_out(self, course: int, new_episodes: bool) -> int:
        """Pick a course, scatter, and place robots and food. Gives LAID_OUT, or what failed."""
        self.due = False
        if self.choices:
            picked = self.picker.below(self.choices)
            self.enter(picked if course == ANY_COURSE else course)
        retrying = self.renews and len(self.solids.scatters) > 0
        result = self._draw()
        for _ in range(_DRAWS if retrying else 0):
            if result == LAID_OUT and self._goals_are_reachable():
                break
            result = self._draw()
        if result != LAID_OUT:
            return result
        if not self.targets.lay_food():
            return NO_ROOM_FOR_FOOD
        for extension in self.extensions:
            extension.renew()
        for robot, tracker in enumerate(self.trackers):
            tracker.finished = False
            if new_episodes:
                self._begin_episode(robot)
        return LAID_OUT

    def _draw(self) -> int:
        if len(self.solids.scatters) and not self.solids.scatter(self.stream):
            return NO_ROOM_TO_SCATTER
        for mover in self.solids.movers:
            mover.restart()
        for tracker in self.trackers:
            self.crowd.put(tracker.robot, FAR, 0.0)
        for has_start in (True, False):  # robots that have starts of their own go first
            for robot, trip in enumerate(self.course.trips):
                if trip.has_start == has_start and not self.trackers[robot].go_to_start(trip, False):
                    return NO_ROOM_FOR_ROBOT
        return LAID_OUT

    def _goals_are_reachable(self) -> bool:
        patches = self.course.regions.patches
        for robot, trip in enumerate(self.course.trips):
            space, body, reachable = trip.places.space, self.trackers[robot].robot, len(trip.goals) == 0
            for row in trip.goals:
                goal = space.area_near(patches[row, 0], patches[row, 1], FAR)
                reachable |= goal == space.area_near(body.x, body.y, FAR)
            if not reachable:
                return False
        return True
