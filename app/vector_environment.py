"""Many arenas as one Gymnasium vector environment, which `gymnasium.make_vec` builds.

One compiled call steps them all. Python sees an arena again only for an event or the end of an episode.
"""

import math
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
from animat.interfaces.remote import Batch
from animat.jit.arrays import Flags, Floats, flags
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
        **keys: Any,
    ) -> None:
        for name, count in (
            ("num_envs", num_envs),
            ("threads", threads),
            ("max_episode_steps", max_episode_steps),
        ):
            if count is not None and not (isinstance(count, int | np.integer) and count >= 1):
                raise InputError(f"{name} should be a whole number from 1 up, not {count!r}")
        first = ArenaEnv(scenario, overrides, **keys)
        self.envs = [first, *(ArenaEnv(first.scenario, **keys) for _ in range(num_envs - 1))]
        self.num_envs, self.render_mode, self.threads = num_envs, first.render_mode, threads
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = first.metadata | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space, self.single_action_space = first.observation_space, first.action_space
        self.observation_space = batch_space(first.observation_space, num_envs)
        self.action_space = batch_space(first.action_space, num_envs)
        self._last_step = min(first.scenario.steps, max_episode_steps or first.scenario.steps)
        self._waiting: list[int] | None = None  # the arenas whose episodes are over; None before any reset
        self._connect()

    def _connect(self) -> None:
        self._batch = Batch([env.remote for env in self.envs])
        self._batch.waiting[self._waiting or []] = True
        for row in range(self.num_envs):
            self._plan(row)
        # Others' Python need not be safe on two threads, and could gain nothing from them.
        first = self.envs[0]
        plain = plugins_of(first.scenario) or calls_python(first.simulation.world, "advance")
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
        self._waiting = [row for row in self._waiting or () if not mask[row]]
        return self._observations(), {}

    def step(self, actions: Any) -> tuple[NDArray[Any], Floats, Flags, Flags, Infos]:
        """An episode's totals are in the infos of its last step."""
        batch, waiting = self._batch, self._waiting
        if waiting is None:
            raise InputError("call reset before step")
        if waiting and self.autoreset_mode is AutoresetMode.DISABLED:
            raise InputError(f"the episode of arena {waiting[0]} is over; reset it before the next step")
        batch.actions[:] = self.envs[0].checked(actions, self.action_space)
        due = np.flatnonzero(batch.due).tolist() if self._step_batch() else []
        terminated, truncated = flags(self.num_envs), flags(self.num_envs)
        for row in due:
            terminated[row], truncated[row] = self._end_step(row)
        ended = [row for row in due if terminated[row] or truncated[row]]
        infos = self._totals(ended) if ended else {}
        if ended and self.autoreset_mode is AutoresetMode.SAME_STEP:
            infos, lasts = {"final_info": infos, "_final_info": terminated | truncated}, self._observations()
            for row in ended:
                self._add_info(infos, {"final_obs": lasts[row]}, row)
            waiting, ended = ended, []
        for row in waiting:
            self._begin_episode(row)
        for row in ended:
            batch.waiting[row] = True
        self._waiting = ended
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
        self._plan(row)

    def _end_step(self, row: int) -> tuple[bool, bool]:
        env = self.envs[row]
        env.simulation.attend()
        self._plan(row)
        terminated, truncated = env.end_step()
        self._batch.observations[row] = env.remote.observation
        return terminated, truncated or (not terminated and env.simulation.steps >= self._last_step)

    def _plan(self, row: int) -> None:
        simulation = self.envs[row].simulation
        self.envs[row].remote.pause = 0 if simulation.stopped else min(simulation.next_pause, self._last_step)

    def _observations(self) -> NDArray[Any]:
        return self._batch.observations.astype(self.observation_space.dtype)

    def _totals(self, rows: list[int]) -> Infos:
        """An array for each metric, and under `_name` a mask of the rows that have it."""
        totals, mask, infos = [self.envs[row].totals() for row in rows], flags(self.num_envs), {}
        mask[rows] = True
        for name in totals[0]:
            values = [math.nan if figures[name] is None else figures[name] for figures in totals]
            infos[name], infos[f"_{name}"] = np.zeros(self.num_envs, type(values[0])), mask.copy()
            for row, value in zip(rows, values):
                infos[name][row] = value
        return infos

    def render(self) -> tuple[Any, ...] | None:
        return tuple(env.render() for env in self.envs) if self.render_mode else None

    def close_extras(self, **_: Any) -> None:
        self._helpers.shutdown()
        for env in self.envs:
            env.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_batch": self._batch.observations, "_helpers": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._connect()
        self._batch.observations[:] = state["_batch"]
