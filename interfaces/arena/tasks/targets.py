"""Eating food, entering regions, and reaching goals."""

from animat.interfaces.arena.world.arena import Arena
from animat.interfaces.arena.world.task import Task
from animat.interfaces.arena.world.tracker import FIRST_REGION, FOOD, GOALS, STOPS, Tracker
from animat.jit.state import kernel
from animat.sim.bodies.contacts import LABEL, MEMBER, NEW


class Targets(Task):
    """It comes after every other task, since any of those may have made the episode a failure."""

    arena: Arena
    counted: int  # the first so many regions have counters

    def __init__(self, arena: Arena, counted: int) -> None:
        self.arena, self.counted = arena, counted

    @kernel
    def visit(self, robot: int) -> None:
        arena, tracker, arrived = self.arena, self.arena.trackers[robot], False
        contacts = tracker.robot.contacts
        for contact in range(contacts.count):
            label, member = contacts.rows[contact, LABEL], contacts.rows[contact, MEMBER]
            if label == arena.pieces.label:
                tracker.tally(FOOD, 1.0)
                arena.regrow(member)
            elif label == arena.zones.label:
                if contacts.rows[contact, NEW] and member < self.counted:
                    tracker.tally(FIRST_REGION + member, 1.0)
                for goal in arena.leg(robot).goals:
                    arrived |= goal == member
        if arrived:
            self._arrive(tracker)

    def _arrive(self, tracker: Tracker) -> None:
        robot, status = tracker.robot, tracker.status
        tracker.shortest += self.arena.leg(robot.number).distance(tracker.origin_x, tracker.origin_y)
        if tracker.leg + 1 < len(self.arena.course.trips[robot.number].legs):
            tracker.leg, tracker.origin_x, tracker.origin_y = tracker.leg + 1, robot.x, robot.y
            tracker.tally(STOPS, 1.0)
            return
        tracker.end(True)
        if status.succeeded:
            tracker.tally(GOALS, 1.0)
            status.score = (
                tracker.shortest / tracker.travelled if tracker.shortest < tracker.travelled else 1.0
            )
