"""The arena as the compiled loop sees it."""

from animat.interfaces.arena.targets import Targets
from animat.interfaces.arena.tracker import Tracker
from animat.interfaces.metrics import WINDOW
from animat.interfaces.world import World
from animat.jit.state import kernel
from animat.sim.bodies.obstacles import Obstacles
from animat.sim.bodies.robot import IDLE


class Arena(World):
    saved = ("solids as obstacles", "trackers as robots", "targets", "steps")

    solids: Obstacles
    trackers: tuple[Tracker, ...]
    targets: tuple[Targets, ...]  # one, or none in a world with no food and no regions
    time_limit: int  # steps, or 0
    steps: int

    @kernel
    def advance(self) -> None:
        for mover in self.solids.movers:
            mover.advance()
        for robot, tracker in enumerate(self.trackers):
            if self.steps % WINDOW == 0:
                tracker.cells.clear()
            tracker.finish_step()
            for targets in self.targets:
                targets.visit(robot)
            tracker.status.truncated = 0 < self.time_limit <= tracker.age and not tracker.status.terminated
        self.steps += 1

    @kernel
    def restart(self, robot: int) -> None:
        tracker = self.trackers[robot]
        tracker.age, tracker.action, tracker.status.bumped = 0, IDLE, False
        tracker.go_to_start(False)

    def restored(self) -> None:
        self.solids.crowd.enlist(self.solids.robots, self.solids.movers)
