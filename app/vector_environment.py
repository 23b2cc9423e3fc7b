"""Many arenas as one Gymnasium vector environment, which `gymnasium.make_vec` builds.

One compiled call steps them all, and begins their new episodes.
Python sees an arena again only for an event, a plug-in or a change of course.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from joblib import cpu_count
from numpy.typing import NDArray

from animat.app.environment import ArenaEnv, Source
from animat.files.errors import InputError
from animat.interfaces.batch import Batch
from animat.jit.arrays import Flags, Floats, flags, side_by_side
from animat.jit.rewind import calls_python
from animat.scenarios.workers.plugins import plugins_of

LEAST_SHARE = 100e-6  # seconds of a step's work that repay waking a thread

Infos = dict[str, Any]


class ArenaVectorEnv(VectorEnv[NDArray[Any], NDArray[Any], NDArray[Any]]):
    """It gives what a `SyncVectorEnv` of `ArenaEnv`s would. Other keywords are those of `ArenaEnv`.

    `threads` is how many share each step. Left out, it is as many cores as the work keeps busy.
    """

    def __init__(
        self,
        num_envs: int = 1,
        scenario: Source = "avoid",
        overrides: Mapping[str, Any] | None = None,
        threads: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,  # `gymnasium.make` takes it; there is no checker here
        **keys: Any,
    ) -> None:
        max_episode_steps = None if max_episode_steps == -1 else max_episode_steps
        for name, count in (
            ("num_envs", num_envs),
            ("threads", threads),
            ("max_episode_steps", max_episode_steps),
        ):
            if count is not None and not (isinstance(count, int | np.integer) and count >= 1):
                raise InputError(f"{name} should be a whole number from 1 up, not {count!r}")
        first = ArenaEnv(scenario, overrides, **keys)
        with side_by_side():
            self.envs = [first, *(ArenaEnv(first.scenario, **keys) for _ in range(num_envs - 1))]
        for env in self.envs:
            env.limit = min(env.limit, max_episode_steps or env.limit)
        self.num_envs, self.render_mode, self.threads = num_envs, first.render_mode, threads
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = first.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = first.observation_space, first.action_space
        self.observation_space = batch_space(first.observation_space, num_envs)
        self.action_space = batch_space(first.action_space, num_envs)
        self._begun = False
        self._connect()

    def _connect(self) -> None:
        first = self.envs[0]
        metrics, counters = first.reported()
        at_once = self.autoreset_mode is AutoresetMode.SAME_STEP
        self._batch = Batch([env.seat for env in self.envs], metrics, counters, at_once)
        self._names = [
            (metric.name, f"_{metric.name}", metric.whole and not metric.over) for metric in metrics
        ]
        # Others' Python need not be safe on two threads, and could gain nothing from them.
        plain = plugins_of(first.scenario) or calls_python(first.remote.loop.world, "advance")
        self._most_threads = 1 if plain else min(self.threads or cpu_count(), self.num_envs)
        self._helpers = ThreadPoolExecutor(max(1, self._most_threads - 1))
        self._work = 0.0  # a running mean of the seconds that a step of the batch takes

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], Infos]:
        """One seed gives the arenas seed, seed + 1 and so on.

        The option `reset_mask` resets only some, and `course` is one number for all or a list.
        """
        seeds: Sequence[int | None] = [None] * self.num_envs
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seeds = range(seed, int(seed) + self.num_envs)
        elif seed is not None:
            seeds = [None if one is None else int(one) for one in seed]
        options = options or {}
        mask, course = np.asarray(options.get("reset_mask", ~flags(self.num_envs))), options.get("course")
        courses = list(course) if isinstance(course, Iterable) else [course] * self.num_envs
        for name, given in ("seeds", seeds), ("courses", courses):
            if len(given) != self.num_envs:
                raise InputError(f"there are {self.num_envs} arenas, but {len(given)} {name}")
        if mask.shape != (self.num_envs,) or mask.dtype.kind != "b":
            raise InputError(f"reset_mask should be {self.num_envs} booleans, not {mask!r:.60}")
        for row in np.flatnonzero(mask).tolist():
            self._begin_episode(row, seeds[row], courses[row])
        self._begun = True
        return self._observations(), {}

    def step(self, actions: Any) -> tuple[NDArray[Any], Floats, Flags, Flags, Infos]:
        """An episode's totals are in the infos of its last step."""
        batch = self._batch
        if not self._begun:
            raise InputError("call reset before step")
        if self.autoreset_mode is AutoresetMode.DISABLED and batch.waiting.any():
            row = int(batch.waiting.argmax())
            raise InputError(f"the episode of arena {row} is over; reset it before the next step")
        batch.actions[:] = self.envs[0].checked(actions, self.action_space)
        for row in np.flatnonzero(batch.due).tolist() if self._step_batch() else ():
            if not batch.waiting[row]:
                self.envs[row].attend()
                if not batch.finish(row):
                    continue
            self._begin_episode(row)
        terminated, truncated = batch.terminated.copy(), batch.truncated.copy()
        ended = terminated | truncated
        infos = self._totals(ended) if np.count_nonzero(ended) else {}
        return self._observations(), batch.rewards.copy(), terminated, truncated, infos

    def _step_batch(self) -> int:
        """Step every arena that is not waiting, and count those that Python must attend to."""
        step, count = self._batch.step, self.num_envs
        threads = min(self._most_threads, self.threads or max(1, int(self._work / LEAST_SHARE)))
        helping = [
            self._helpers.submit(step, count * n // threads, count * (n + 1) // threads)
            for n in range(1, threads)
        ]
        started = time.perf_counter()
        try:
            due = step(0, count // threads)
            # A pause of the whole process must not pass for work.
            work = min((time.perf_counter() - started) * threads, 2 * self._work + LEAST_SHARE)
            self._work += 0.1 * (work - self._work)
        except BaseException:
            wait(helping)
            raise
        return due + sum([share.result() for share in helping])

    def _begin_episode(self, row: int, seed: int | None = None, course: int | None = None) -> None:
        env, batch = self.envs[row], self._batch
        env.begin_episode(seed, course)
        batch.waiting[row], batch.observations[row] = False, env.remote.observation
        env.join_batch()

    def _observations(self) -> NDArray[Any]:
        return self._batch.observations.astype(self.observation_space.dtype)

    def _totals(self, ended: Flags) -> Infos:
        """An array for each metric, and under `_name` a mask of the rows that have it."""
        figures, infos = self._batch.take_totals(), dict[str, Any]()
        for (name, mask, whole), row in zip(self._names, figures):
            infos[name], infos[mask] = row.astype(int) if whole else row, ended.copy()
        if self.autoreset_mode is not AutoresetMode.SAME_STEP:
            return infos
        lasts = np.full(self.num_envs, None)
        for row, last in zip(
            np.flatnonzero(ended), self._batch.lasts[ended].astype(self.observation_space.dtype)
        ):
            lasts[row] = last
        return {"final_info": infos, "_final_info": ended, "final_obs": lasts, "_final_obs": ended.copy()}

    def call(self, name: str, *arguments: Any, **keywords: Any) -> tuple[Any, ...]:
        """Call a method of every arena, or read an attribute."""
        found = (getattr(env, name) for env in self.envs)
        return tuple(item(*arguments, **keywords) if callable(item) else item for item in found)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Give every arena one value, or each its own from a list or tuple."""
        values = values if isinstance(values, list | tuple) else [values] * self.num_envs
        if len(values) != self.num_envs:
            raise ValueError(f"there are {self.num_envs} arenas, but {len(values)} values")
        for env, value in zip(self.envs, values):
            setattr(env, name, value)

    def render(self) -> tuple[Any, ...] | None:
        return tuple(env.render() for env in self.envs) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._helpers.shutdown()
        for env in self.envs:
            env.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_batch": (self._batch.observations, self._batch.waiting), "_helpers": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._connect()
        self._batch.observations[:], self._batch.waiting[:] = state["_batch"]
