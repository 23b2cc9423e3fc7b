"""Wilson's frog: a real input, and a real action that should be one minus it."""

from typing import Literal

from animat.cfs.layout import Port, Real
from animat.interfaces.metrics import EPISODE_METRICS, TOTAL_REWARD, Metric
from animat.interfaces.tasks.task import Task, TaskSettings
from animat.jit.state import kernel
from animat.sim.functions import frog_payoff

ACTION_ERROR = Metric("action_error", "Mean distance of the jump from the best.", "trial_score", "trials")


class Frog(Task):
    """To draw it: `readings[0]` is the next input; `status.x` and `status.y` are the last input and jump."""

    def __init__(self, seed: int) -> None:
        observation = Port("fly", "input", reals=(Real("x", 0, 1),))
        super().__init__(seed, observation, Port.for_commands("jump", (), [Real("a", 0, 1)]))
        self.restart(0)

    @kernel
    def advance(self) -> None:
        status, sensed, jump = self.status, self.readings[0], self.amount
        self.payoff = frog_payoff(sensed, jump)
        status.x, status.y, status.score, status.terminated = sensed, jump, abs(1 - sensed - jump), True

    @kernel
    def restart(self, robot: int) -> None:
        self.check_robot(robot)
        self.readings[0] = self.stream.uniform()


class FrogSettings(TaskSettings):
    """Input x and action a in [0, 1]; the payoff is x + a up to 1, then 2 - (x + a)."""

    reward_kind = "payoff"
    kind: Literal["frog"] = "frog"

    def continuous(self) -> bool:
        return True

    def task(self, seed: int) -> Frog:
        return Frog(seed)

    def metrics(self) -> tuple[Metric, ...]:
        return (ACTION_ERROR, *EPISODE_METRICS, TOTAL_REWARD)

    def xcs_preset(self) -> str:
        return "frog"
