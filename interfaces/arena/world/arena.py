"""The compiled arena. One step moves every body, lists the contacts, and runs the tasks."""

from animat.files.errors import InputError
from animat.interfaces.arena.world.course import Course, Leg
from animat.interfaces.arena.world.task import Task
from animat.interfaces.arena.world.tracker import Tracker
from animat.interfaces.metrics import WINDOW
from animat.interfaces.world import World
from animat.jit.random import Stream
from animat.jit.state import bounded, kernel, virtual
from animat.sim.bodies.floor import Marking
from animat.sim.bodies.movers import advance_all
from animat.sim.bodies.obstacles import Obstacles
from animat.sim.bodies.table import Bodies, Group
from animat.sim.geometry.capsules import FAR

ANY_COURSE = -1
LAID_OUT, NO_ROOM_TO_SCATTER, NO_ROOM_FOR_ROBOT, NO_ROOM_FOR_FOOD = range(4)

_DRAWS = 50  # a renewed scatter is drawn again, up to so many times, while it leaves no way to a goal


class Arena(World):
    saved = ("solids", "floor", "trackers", "pieces", "tasks", "steps", "stream", "food_stream", "picker")

    course: Course  # the present one
    solids: Obstacles  # its obstacles
    floor: tuple[Marking, ...]  # and its tape and patches
    bodies: Bodies
    pieces: Group  # of food
    zones: Group  # the regions
    trackers: tuple[Tracker, ...]
    touching: tuple[Task, ...]  # one, once there is anything that is only sensed
    tasks: tuple[Task, ...]

    stream: Stream  # for scatters and tape
    food_stream: Stream
    picker: Stream  # of courses
    choices: int  # courses to pick from, or 0
    renews: bool  # scatters are drawn again at each renewal
    each_episode: bool  # it is renewed once every robot has finished an episode
    period: int  # it is renewed every so many steps, or never if 0
    dt: float
    steps: int = bounded(0, FAR)

    @kernel
    def advance(self) -> None:
        self.move_robots()
        advance_all(self.bodies, self.solids.coasts, self.solids.movers)
        for task in self.tasks:
            task.advance()
        for robot in range(len(self.trackers)):
            self._finish_step(robot)
        self.steps += 1
        self.due = self.period > 0 and self.steps % self.period == 0

    def move_robots(self) -> None:
        trackers = self.trackers
        robot = self.steps % len(trackers) if len(trackers) > 1 else 0  # each in turn moves first
        for _ in range(len(trackers)):
            for drive in trackers[robot].drives:
                drive.advance()
            robot = robot + 1 if robot + 1 < len(trackers) else 0

    def _finish_step(self, robot: int) -> None:
        course, tracker, status = self.course, self.trackers[robot], self.statuses[robot]
        if self.steps % WINDOW == 0:
            tracker.begin_window()
        tracker.finish_step(course.cell)
        status.terminated = course.end_on_collision and status.bumped
        status.succeeded, status.score = False, 0.0
        for touching in self.touching:
            touching.visit(robot)
        tracker.robot.contacts.end_step()
        for aim in tracker.aims:  # before anything is eaten, picked up or put elsewhere
            aim.visit(robot)
        for task in self.tasks:
            task.visit(robot)
        tracker.from_x, tracker.from_y = status.x, status.y
        status.truncated = 0 < course.time_limit <= tracker.age and not status.terminated

    def leg(self, robot: int) -> Leg:
        """Where a robot is now bound."""
        return self.course.trips[robot].legs[self.trackers[robot].leg]

    def put(self, group: Group, member: int, x: float, y: float) -> None:
        """Pick a piece of food or a thing up, and put it down elsewhere."""
        group.xs[member], group.ys[member], group.edition = x, y, group.edition + 1
        for tracker in self.trackers:
            tracker.robot.contacts.release(group.label, member)

    @kernel
    def restart(self, robot: int) -> None:
        if not 0 <= robot < len(self.trackers):
            raise InputError("there is no robot of that number")
        tracker, alone = self.trackers[robot], len(self.trackers) == 1
        tracker.finished = True
        if self.each_episode and alone:
            return self.renew()
        for task in self.tasks[: len(self.tasks) if alone else 0]:
            task.clear()
        tracker.go_to_start(self.course.trips[robot], False)
        tracker.draw_dials()
        self._begin_episode(robot)
        if self.each_episode:
            everyone = True
            for other in self.trackers:
                everyone &= other.finished
            self.due |= everyone  # not at once, since some robots have yet to be paid for this step

    def _begin_episode(self, robot: int) -> None:
        self.trackers[robot].begin_episode()
        for task in self.tasks:
            task.restart(robot)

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
            for counter in range(len(tracker.counts)):
                tracker.counts[counter] = 0.0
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
        for attempt in range(_DRAWS, -1, -1):
            result, last = self._draw(), not (attempt and self.renews and len(self.solids.scatters))
            if last or (result == LAID_OUT and self._goals_are_reachable()):
                break
        if result != LAID_OUT:
            return result
        for marking in self.floor:
            marking.shake(self.stream)
        if not self._lay_food():
            return NO_ROOM_FOR_FOOD
        for task in self.tasks:
            task.renew()
        for robot, tracker in enumerate(self.trackers):
            tracker.finished = False
            tracker.draw_dials()
            if new_episodes:
                self._begin_episode(robot)
        return LAID_OUT

    def _draw(self) -> int:
        if len(self.solids.scatters) and not self.solids.scatter(self.stream):
            return NO_ROOM_TO_SCATTER
        for mover in self.solids.movers:
            mover.restart()
        for tracker in self.trackers:
            self.bodies.put(tracker.robot, FAR, 0.0)
        for task in self.tasks:
            task.clear()
        for has_start in (True, False):  # robots that have starts of their own go first
            for robot, trip in enumerate(self.course.trips):
                if trip.has_start == has_start and not self.trackers[robot].go_to_start(trip, False):
                    return NO_ROOM_FOR_ROBOT
        return LAID_OUT

    def _goals_are_reachable(self) -> bool:
        for robot, trip in enumerate(self.course.trips):
            space, body = trip.places.space, self.trackers[robot].robot
            for leg in trip.legs:
                reachable = len(leg.goals) == 0
                for goal in range(len(leg.goals)):
                    area = space.area_near(leg.patches[goal, 0], leg.patches[goal, 1], FAR)
                    reachable |= area == space.area_near(body.x, body.y, FAR)
                if not reachable:
                    return False
        return True

    def _lay_food(self) -> bool:
        course, pieces = self.course, self.pieces
        pieces.edition += 1
        for piece in range(len(pieces.xs)):
            pieces.shown[piece] = piece < course.pieces
            if piece < len(course.food_at):
                self.put(pieces, piece, course.food_at[piece, 0], course.food_at[piece, 1])
            elif piece >= course.pieces:
                self.put(pieces, piece, 0.0, 0.0)
            elif not self.regrow(piece):
                return False
        return True

    def regrow(self, piece: int) -> bool:
        """Move a piece of food to a random place, if there is one."""
        spots = self.course.spots
        if not spots.draw(self.food_stream, -1):
            return False
        self.put(self.pieces, piece, spots.x, spots.y)
        return True
