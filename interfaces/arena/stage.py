"""The arena as the compiled loop sees it."""

from animat.interfaces.arena.runner import Runner
from animat.interfaces.arena.targets import Targets
from animat.interfaces.metrics import WINDOW
from animat.interfaces.world import World
from animat.jit.state import kernel
from animat.sim.obstacles import Obstacles
from animat.sim.robot import IDLE


class Stage(World):
    transient = ("time_limit",)

    things: Obstacles
    runners: tuple[Runner, ...]
    targets: tuple[Targets, ...]  # one, or none in a world with no food and no regions
    time_limit: int  # steps, or 0
    steps: int

    @kernel
    def advance(self) -> None:
        for mover in self.things.movers:
            mover.advance()
        for robot, runner in enumerate(self.runners):
            if self.steps % WINDOW == 0:
                runner.cells.clear()
            runner.finish_step()
            for targets in self.targets:
                targets.visit(robot)
            runner.status.truncated = 0 < self.time_limit <= runner.age and not runner.status.terminated
        self.steps += 1

    @kernel
    def restart(self, robot: int) -> None:
        runner = self.runners[robot]
        runner.age, runner.action, runner.status.bumped = 0, IDLE, False
        runner.go_to_start(False)

    def restored(self) -> None:
        self.things.crowd.enlist(self.things.robots, self.things.movers)
