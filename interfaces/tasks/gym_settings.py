"""Settings of `world.kind: gymnasium`, and how they open an environment and code its observations."""

import math
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field, field_validator

from animat.cfs.layout import MAX_MESSAGE_BITS, Real
from animat.files.settings import setting
from animat.interfaces.metrics import EPISODE_METRICS, TOTAL_REWARD, Metric
from animat.interfaces.tasks.gym import GymWorld
from animat.interfaces.tasks.spaces import UNBOUNDED, Code, Coding, Part, Thermometer, flatten, parts_of
from animat.interfaces.tasks.task import SUCCESS_RATE, TaskSettings
from animat.interfaces.world import Unbuildable
from animat.jit.arrays import Floats
from animat.jit.random import Stream

MAX_ACTIONS = 1024
MAX_INPUTS = MAX_MESSAGE_BITS - 8  # the rest is room for tags
TIME_LIMIT = 1000  # steps, for an environment that has none
SURVEY_STEPS = 1000

RETURN = Metric("return", "Mean sum of the environment's own rewards in a trial.", "trial_score", "trials")

BinCount = Annotated[int, Field(ge=1, le=64)]


def _refusal(key: str, cause: str) -> Unbuildable:
    return Unbuildable((("world", key), cause))


class GymSettings(TaskSettings):
    """A Gymnasium environment with Discrete actions."""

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
        defaults["controller"]["pittsburgh"] = {"preset": "gymnasium"}
        return defaults

    def continuous(self) -> bool:
        return self.real

    def task(self, seed: int) -> GymWorld:
        with ExitStack() as on_error:
            env = on_error.enter_context(self.open())
            goal = env.spec.reward_threshold if self.goal is None else self.goal
            world = GymWorld(env, self.coding(env), goal, seed)
            on_error.pop_all()
        return world

    def metrics(self) -> tuple[Metric, ...]:
        return (RETURN, SUCCESS_RATE, *EPISODE_METRICS, TOTAL_REWARD)

    def xcs_preset(self) -> str:
        return "real-gymnasium" if self.real else "gymnasium"

    def open(self) -> Any:
        try:
            import gymnasium
            from gymnasium.envs.registration import find_highest_version, get_env_id, parse_env_id
        except ImportError:
            raise _refusal("kind", "needs the `gym` extra: pip install gymnasium") from None
        try:
            namespace, name, version = parse_env_id(self.id)
            version = find_highest_version(namespace, name) if version is None else version
            spec = gymnasium.spec(get_env_id(namespace, name, version))
            limit = spec.max_episode_steps or TIME_LIMIT
            options: dict[str, Any] = {"max_episode_steps": limit, "disable_env_checker": True}
            return gymnasium.make(spec.id, **options | self.options)
        except (gymnasium.error.Error, ImportError) as error:
            raise _refusal("id", str(error)) from None
        except (TypeError, ValueError, LookupError, AssertionError) as error:
            raise _refusal("options", f"{self.id} refused them: {error!r:.200}") from None

    def coding(self, env: Any) -> Coding:
        from gymnasium.spaces import Discrete

        actions = env.action_space
        if not isinstance(actions, Discrete) or actions.n > MAX_ACTIONS:
            found = actions if isinstance(actions, Discrete) else type(actions).__name__
            raise _refusal(
                "id", f"{self.id} has {found} actions; only Discrete ones work, up to {MAX_ACTIONS}"
            )
        parts = list(parts_of(env.observation_space))
        if not 0 < (size := sum(part.size for part in parts)) <= MAX_INPUTS:
            raise _refusal("id", f"{self.id} shows {size:,} numbers; from 1 to {MAX_INPUTS} will fit")
        try:
            codes = [code for part in parts for code in part.codes()]
        except TypeError as space:
            known = "Discrete, MultiDiscrete, MultiBinary and Box work, alone or in a Tuple or Dict"
            raise _refusal("id", f"{self.id} has {space} observations; only {known}") from None
        boxed = self._box_codes(parts, {n: code for n, code in enumerate(codes) if isinstance(code, Real)})
        coding = Coding(parts, [boxed.get(n, code) for n, code in enumerate(codes)])
        port = coding.port()
        if port.width > MAX_INPUTS or not (port.width or port.reals):
            cause = f"{self.id}'s observation makes {port.width} bits; from 1 to {MAX_INPUTS} will fit"
            raise _refusal("bins" if boxed else "id", cause)
        return coding

    def _box_codes(self, parts: Sequence[Part], reals: dict[int, Real]) -> dict[int, Code]:
        """The code of each number that lies in a Box, by its place in the observation."""
        if not reals:
            if self.real or self.bounds:
                raise _refusal("real" if self.real else "bounds", f"is for a Box, and {self.id} shows none")
            return {}
        bounds = self.bounds or self._natural_bounds(parts, reals)
        bins = self.bins * len(reals) if len(self.bins) == 1 else self.bins
        for key, given in (("bounds", bounds), ("bins", bins)):
            if len(given) != len(reals):
                raise _refusal(key, f"{self.id} shows {len(reals)} numbers, and this lists {len(given)}")
        bounded = {n: Real(real.name, *pair) for (n, real), pair in zip(reals.items(), bounds)}
        return {
            n: real if self.real else Thermometer.over(real, count)
            for (n, real), count in zip(bounded.items(), bins)
        }

    def _natural_bounds(self, parts: Sequence[Part], reals: dict[int, Real]) -> list[tuple[float, float]]:
        """The Box's own. Where it has none, as far from 0 as random play goes."""
        bounds = [(real.low, real.high) for real in reals.values()]
        if not np.isfinite(bounds).all():
            reaches = self._survey(parts)[list(reals)].tolist()
            bounds = [
                (-reach if math.isinf(low) else low, reach if math.isinf(high) else high)
                for (low, high), reach in zip(bounds, reaches)
            ]
        return [(low, high if high > low else low + 1) for low, high in bounds]

    def _survey(self, parts: Sequence[Part]) -> Floats:
        """Each number's greatest size under random play. It ignores the seed, so rules carry over."""
        stream, seen, over = Stream(0, "survey"), [], True
        with self.open() as env:
            for step in range(SURVEY_STEPS):
                if over:
                    env.reset(seed=step)
                action = env.action_space.start + stream.below(int(env.action_space.n))
                observation, _, terminated, truncated, _ = env.step(action)
                try:
                    seen.append(flatten(parts, observation))
                except ValueError as error:
                    raise _refusal("id", f"{self.id} gave {observation!s:.80}, which {error}") from None
                over = terminated or truncated
        return np.array(np.abs(seen).max(axis=0))
