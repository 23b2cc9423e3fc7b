"""A Gymnasium environment as a world. Its methods are plain Python, which the compiled loop calls."""

import math
import weakref
from typing import Any

from animat.cfs.bits.strings import pack
from animat.cfs.layout import Port
from animat.files.errors import InputError
from animat.interfaces.tasks.spaces import Coding, flatten
from animat.interfaces.tasks.task import Task
from animat.jit.state import bounded

SEEDS = 2**31 - 1


class GymWorld(Task):
    """To draw it: `env`, `family`, and `seen`, its latest observation as a row of numbers.

    Each episode has a seed of its own, so a checkpoint needs only that seed and the actions since.
    """

    saved = ("episode_seed", "episode_return")

    episode_seed: int = bounded(0, SEEDS)
    episode_return: float

    def __init__(self, env: Any, coding: Coding, goal: float | None, seed: int) -> None:
        self.first_action, count = int(env.action_space.start), int(env.action_space.n)
        actions = [f"action {self.first_action + number}" for number in range(count)]
        super().__init__(seed, coding.port(), Port.for_commands("action", actions))
        self.env, self.name, self.coding, self.goal = env, env.spec.id, coding, goal
        self._close = weakref.finalize(self, env.close)  # for a script that never calls `close`
        self.restart(0)

    @property
    def family(self) -> str:
        """Such as "CartPole" for one of Gymnasium's own environments, and "" for any other."""
        own = str(self.env.spec.entry_point).startswith("gymnasium.envs.")
        return type(self.env.unwrapped).__name__.removesuffix("Env") if own else ""

    def close(self) -> None:
        self._close()

    def restart(self, robot: int) -> None:
        self.episode_seed, self.episode_return = self.stream.below(SEEDS), 0.0
        self.actions: list[int] = []
        self.show(self.env.reset(seed=self.episode_seed)[0])

    def advance(self) -> None:
        self.actions.append(self.first_action + max(self.command, 0))
        observation, reward, terminated, truncated, _ = self.env.step(self.actions[-1])
        if not math.isfinite(reward):
            raise InputError(f"gave the reward {reward}, which is not finite", self.name)
        self.show(observation)
        self.payoff = reward
        self.episode_return = total = self.episode_return + float(reward)
        status = self.status
        status.terminated, status.truncated, status.score = terminated, truncated and not terminated, total
        status.succeeded = (terminated or truncated) and (
            total > 0 if self.goal is None else total >= self.goal
        )

    def show(self, observation: Any) -> None:
        try:
            self.seen = flatten(self.coding.parts, observation)
            values = self.seen.tolist()
            if self.observation.reals:
                self.readings[:] = self.coding.readings(values)
            if self.observation.width:
                self.shown[0] = pack(self.coding.bits(values), self.shown.shape[1])
        except ValueError as error:
            raise InputError(f"gave the observation {observation!s:.80}, which {error}", self.name) from None

    def remember(self) -> list[int]:
        if self.env.spec.nondeterministic or not self.family:
            cause = (
                "cannot be checkpointed: only Gymnasium's own environments are known to replay from a seed"
            )
            raise InputError(cause, self.name)
        return list(self.actions)

    def recall(self, memo: list[int]) -> None:
        if not all(self.env.action_space.contains(action) for action in memo):
            raise ValueError(f"{self.name} does not have the saved actions")
        self.actions = list(memo)

    def restored(self) -> None:
        saved = self.shown.tobytes(), self.readings.tobytes()
        observation = self.env.reset(seed=self.episode_seed)[0]
        for action in self.actions:
            observation = self.env.step(action)[0]
        self.show(observation)
        if saved != (self.shown.tobytes(), self.readings.tobytes()):
            raise InputError("did not replay the saved episode, so the run cannot be resumed", self.name)
