"""The corridor: a cue, some identical views, then a junction where the turn must equal the cue."""

from typing import Literal

from animat.cfs.layout import Field, Port
from animat.files.settings import setting
from animat.interfaces.metrics import EPISODE_METRICS, TOTAL_REWARD, Metric
from animat.interfaces.tasks.task import ACCURACY, Task, TaskSettings
from animat.jit.state import bounded, kernel

VIEWS = (("00", "the corridor"), ("01", "the junction"), ("10", "the left cue"), ("11", "the right cue"))
CORRIDOR, LEFT_CUE, JUNCTION, RIGHT_CUE = range(4)  # the same bits, packed


class Corridor(Task):
    """To draw it: `cue` (1 is right) and `position` (0 at the cue, `delay` + 1 at the junction)."""

    saved = ("cue", "position")

    delay: int
    cue: int = bounded(0, 1)
    position: int = bounded(0, lambda self: self.delay + 1)

    def __init__(self, delay: int, seed: int) -> None:
        observation = Port("corridor", "input", (Field("view", 2, VIEWS),))
        super().__init__(seed, observation, Port.for_commands("turn", ("turn left", "turn right")))
        self.delay = delay
        self.restart(0)

    @kernel
    def advance(self) -> None:
        status = self.status
        status.terminated = self.position > self.delay
        status.succeeded = status.terminated and self.command == self.cue
        if not status.terminated:  # before the junction, either command leads on
            self.position += 1
            self.shown[0, 0] = JUNCTION if self.position > self.delay else CORRIDOR
        status.x = self.position

    @kernel
    def restart(self, robot: int) -> None:
        self.check_robot(robot)
        self.cue, self.position, self.status.x = self.stream.below(2), 0, 0.0
        self.shown[0, 0] = RIGHT_CUE if self.cue else LEFT_CUE


class CorridorSettings(TaskSettings):
    """A test of memory: without any, half the turns are wrong."""

    reward_kind = "answer"
    kind: Literal["corridor"] = "corridor"
    delay: int = setting(6, "Identical views between the cue and the junction.", "steps", ge=0, le=10_000)

    def task(self, seed: int) -> Corridor:
        return Corridor(self.delay, seed)

    def metrics(self) -> tuple[Metric, ...]:
        return (ACCURACY, *EPISODE_METRICS, TOTAL_REWARD)
