"""Settings of `world.kind: gymnasium`, and how they open an environment and code its observations."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from animat.cfs.layout import MAX_MESSAGE_BITS
from animat.files.settings import setting
from animat.interfaces.metrics import EPISODE_METRICS, TOTAL_REWARD, Metric
from animat.interfaces.tasks.gym import GymWorld
from animat.interfaces.tasks.spaces import Bins, Coding, Reals, States, Switches
from animat.interfaces.tasks.task import SUCCESS_RATE, TaskSettings
from animat.interfaces.world import Unbuildable
from animat.jit.random import Stream

MAX_ACTIONS = 1024
MAX_INPUTS = MAX_MESSAGE_BITS - 8  # the rest is room for tags
TIME_LIMIT = 1000  # steps, for an environment that has none
UNBOUNDED = 1e30  # environments write "no bound" as infinity or as the largest float
SURVEY_STEPS = 1000

RETURN = Metric("return", "Mean sum of the environment's own rewards in a trial.", "trial_score", "trials")

BinCount = Annotated[int, Field(ge=1, le=64)]


def _refusal(key: str, cause: str) -> Unbuildable:
    return Unbuildable((("world", key), cause))


class GymSettings(TaskSettings):
    """A Gymnasium environment with Discrete actions and Discrete, MultiBinary or Box observations."""

    reward_kind = "payoff"
    kind: Literal["gymnasium"] = "gymnasium"
    id: str = setting("FrozenLake-v1", "A registered environment. A plug-in can register more.")
    options: dict[str, Any] = setting({}, "Keyword arguments for `gymnasium.make`.")
    bounds: tuple[tuple[float, float], ...] | None = setting(
        None, "Low and high of each number in a Box. Left out: the space's own, or what random play meets."
    )
    bins: tuple[BinCount, ...] = setting(
        (6,), "Equal bins between a Box's bounds: one count, or one for each number.", min_length=1
    )
    real: bool = setting(False, "Show a Box as reals, in place of bins.")
    goal: float | None = setting(
        None, "The return that counts as success. Left out: the environment's threshold, or any above 0."
    )

    @field_validator("id")
    @classmethod
    def _imports_nothing(cls, name: str) -> str:
        if ":" in name:
            raise ValueError("'module:name' would run code; import the module in a file given with --plugin")
        return name

    @field_validator("bins", mode="before")
    @classmethod
    def _one_for_all(cls, bins: Any) -> Any:
        return bins if isinstance(bins, list | tuple) else [bins]

    @field_validator("bounds")
    @classmethod
    def _ordered(cls, bounds: tuple[tuple[float, float], ...] | None) -> Any:
        if not all(-UNBOUNDED < low < high < UNBOUNDED for low, high in bounds or ()):
            raise ValueError(f"each pair should be a low, then a greater high, within {UNBOUNDED:g} of 0")
        return bounds

    def defaults(self) -> dict[str, Any]:
        defaults = super().defaults()
        # Steps in Python are slow, so evolution gets fewer. CartPole pays 1 for any step, hence `score`.
        budget = {"generations": 16, "population": 32, "rounds": 2, "steps": 500, "final_worlds": 4}
        defaults["controller"]["pittsburgh"] = budget | {"score": "episode"}
        return defaults

    def continuous(self) -> bool:
        return self.real

    def holland_defaults(self) -> dict[str, Any]:
        return {}

    def task(self, seed: int) -> GymWorld:
        env = self.open()
        goal = env.spec.reward_threshold if self.goal is None else self.goal
        return GymWorld(env, self.coding(env), goal, seed)

    def metrics(self) -> tuple[Metric, ...]:
        return (RETURN, SUCCESS_RATE, *EPISODE_METRICS, TOTAL_REWARD)

    def xcs_defaults(self) -> dict[str, Any]:
        # Nothing is known of the task, so rules start specific and breed seldom.
        common = {"population": 8000, "gradient": True, "wildcards": 0, "ga_subsumption": False}
        if not self.real:
            return common | {"discount": 0.9, "ga_threshold": 400, "mutation_rate": 0.01}
        # Control from reals has long horizons and noisy payoffs.
        return common | {
            "learning_rate": 0.1,
            "discount": 0.99,
            "error_threshold": 20,
            "accuracy_power": 1,
            "cover_spread": 0.15,
            "optimism": 1,
            "ga_threshold": 2000,
            "random_actions": 0.5,
            "update_on_exploit": False,
        }

    def open(self) -> Any:
        try:
            import gymnasium
        except ImportError:
            raise _refusal("kind", "needs the `gym` extra: pip install gymnasium") from None
        try:
            limit = gymnasium.spec(self.id).max_episode_steps or TIME_LIMIT
            options: dict[str, Any] = {"max_episode_steps": limit, "disable_env_checker": True}
            return gymnasium.make(self.id, **options | self.options)
        except (gymnasium.error.Error, ImportError) as error:
            raise _refusal("id", str(error)) from None
        except (TypeError, ValueError, LookupError, AssertionError) as error:
            raise _refusal("options", f"{self.id} refused them: {error!r:.200}") from None

    def coding(self, env: Any) -> Coding:
        from gymnasium.spaces import Box, Discrete, MultiBinary

        actions, space = env.action_space, env.observation_space
        if not isinstance(actions, Discrete) or actions.n > MAX_ACTIONS:
            found = actions if isinstance(actions, Discrete) else type(actions).__name__
            raise _refusal(
                "id", f"{self.id} has {found} actions; only Discrete ones work, up to {MAX_ACTIONS}"
            )
        name = type(space).__name__
        if not isinstance(space, Discrete | MultiBinary | Box):
            raise _refusal(
                "id", f"{self.id} has {name} observations; only Discrete, MultiBinary and Box work"
            )
        size = int(np.prod(space.shape or ()))
        if size > MAX_INPUTS:
            raise _refusal("id", f"{self.id} shows a {name} of {size:,} numbers; the limit is {MAX_INPUTS}")
        if isinstance(space, Box):
            return self.box_coding(env, size)
        if self.real or self.bounds:
            raise _refusal("real" if self.real else "bounds", f"is for a Box, and {self.id} shows a {name}")
        return States(int(space.start), int(space.n)) if isinstance(space, Discrete) else Switches(size)

    def box_coding(self, env: Any, size: int) -> Coding:
        bounds = self.bounds or self.natural_bounds(env.observation_space)
        bins = self.bins * size if len(self.bins) == 1 else self.bins
        for key, given in (("bounds", bounds), ("bins", bins)):
            if len(given) != size:
                raise _refusal(key, f"{self.id} shows {size} numbers, and this lists {len(given)}")
        if not self.real and not 0 < sum(bins) - size <= MAX_INPUTS:
            raise _refusal("bins", f"these make {sum(bins) - size} bits; from 1 to {MAX_INPUTS} will fit")
        return Reals(bounds) if self.real else Bins(bounds, bins)

    def natural_bounds(self, box: Any) -> tuple[tuple[float, float], ...]:
        """The Box's own. Where it has none, as far from 0 as random play goes."""
        lows, highs = box.low.astype(float).ravel(), box.high.astype(float).ravel()
        if max(-lows.min(), highs.max()) >= UNBOUNDED:
            reach = self.survey()
            lows = np.where(lows > -UNBOUNDED, lows, -reach)
            highs = np.where(highs < UNBOUNDED, highs, reach)
        return tuple(
            (low, high if high > low else low + 1) for low, high in zip(lows.tolist(), highs.tolist())
        )

    def survey(self) -> Any:
        """Each number's greatest size under random play. It ignores the seed, so rules carry over."""
        stream, seen, over = Stream(0, "survey"), [], True
        with self.open() as env:
            for step in range(SURVEY_STEPS):
                if over:
                    env.reset(seed=step)
                action = env.action_space.start + stream.below(int(env.action_space.n))
                observation, _, terminated, truncated, _ = env.step(action)
                seen.append(np.array(observation, float).ravel())
                over = terminated or truncated
        return np.abs(seen).max(axis=0)
