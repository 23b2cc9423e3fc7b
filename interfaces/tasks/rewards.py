"""Rewards in the small worlds: for how an episode ends, or the task's own payoff."""

from typing import Literal

from animat.files.settings import setting
from animat.interfaces.modules import Reward, RewardSettings
from animat.interfaces.tasks.task import Task
from animat.jit.random import Stream
from animat.jit.state import kernel

LIMIT = 1e9


class TaskReward(Reward):
    task: Task
    success: float
    failure: float
    step: float  # for a step that does not end the episode
    scale: float  # of the task's own payoff

    def __init__(self, task: Task, settings: "TaskRewardSettings") -> None:
        self.task = task
        self.configure(settings)

    def configure(self, settings: "TaskRewardSettings") -> None:
        settings.apply(self)

    @kernel
    def earned(self) -> float:
        status = self.task.status
        outcome = self.success if status.succeeded else self.failure if status.terminated else self.step
        return outcome + self.scale * self.task.payoff


class TaskRewardSettings(RewardSettings):
    def build(self, world: Task, robot: int, stream: Stream) -> TaskReward:
        return TaskReward(world, self)

    def apply(self, reward: TaskReward) -> None:
        raise NotImplementedError


class AnswerSettings(TaskRewardSettings):
    """Pays for the answer that ends a trial."""

    worlds = ("multiplexer", "corridor")
    kind: Literal["answer"] = "answer"
    right: float = setting(1.0, "Reward for the right answer.", ge=-LIMIT, le=LIMIT)
    wrong: float = setting(-1.0, "Reward for a wrong answer.", ge=-LIMIT, le=LIMIT)

    def apply(self, reward: TaskReward) -> None:
        reward.success, reward.failure = self.right, self.wrong


class FoodRewardSettings(TaskRewardSettings):
    """Pays for reaching food."""

    worlds = ("maze",)
    kind: Literal["food"] = "food"
    food: float = setting(1000.0, "Reward for the step that reaches food.", ge=-LIMIT, le=LIMIT)
    step: float = setting(0.0, "Reward for any other step.", ge=-LIMIT, le=LIMIT)

    def apply(self, reward: TaskReward) -> None:
        reward.success, reward.step = self.food, self.step


class PayoffSettings(TaskRewardSettings):
    """Passes on the task's own payoff."""

    worlds = ("frog", "gymnasium")
    kind: Literal["payoff"] = "payoff"
    scale: float = setting(1.0, "Factor on the payoff.", ge=-LIMIT, le=LIMIT)
    failure: float = setting(0.0, "Added when an episode terminates without success.", ge=-LIMIT, le=LIMIT)

    def apply(self, reward: TaskReward) -> None:
        reward.scale, reward.failure = self.scale, self.failure
