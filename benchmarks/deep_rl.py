"""PPO and DQN from stable-baselines3, trained through Animat's Gymnasium arena on one thread."""

import time
from functools import partial

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecEnv, VecNormalize

from animat.app.environment import ID

torch.set_num_threads(1)

ARENAS = 16  # stepped together, which spreads the cost of calling the network
# For a task that has had no search: the library's defaults, with larger batches and a higher learning rate.
UNTUNED = {"n_steps": 128, "batch_size": 256, "learning_rate": 1e-3}


class Arenas(VecEnv):
    """Animat's vector environment under the library's own interface. It is far quicker than `DummyVecEnv`."""

    def __init__(self, count, scenario, overrides):
        keys = {"scenario": scenario, "overrides": overrides, "autoreset_mode": "SameStep", "threads": 1}
        self.envs = envs = gymnasium.make_vec(ID, count, **keys)
        super().__init__(count, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        return self.envs.reset(seed=self._seeds)[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, ends = self.envs.step(self.actions)
        infos = [{} for _ in rewards]
        for row in np.flatnonzero(terminated | truncated):
            infos[row] = {
                "terminal_observation": ends["final_obs"][row],
                "TimeLimit.truncated": truncated[row],
            }
        return observations, rewards, terminated | truncated, infos

    def get_attr(self, name, indices=None):
        return [getattr(env, name) for env in self.envs.envs]

    set_attr = env_method = env_is_wrapped = close = None  # training calls none of them


class Trainer:
    """`seconds` is the processor time spent in training so far, without imports or building the network."""

    def __init__(self, name, scenario, overrides=None, seed=0, settings=UNTUNED):
        """`overrides` may be a list, with an item for each arena.

        `settings` has the library's keys, and `arenas`, `layers` and DQN's `exploration_steps`.
        """
        settings = dict(settings)
        count, falling = settings.pop("arenas", ARENAS), settings.pop("exploration_steps", None)
        if isinstance(overrides, list):
            each = [partial(gymnasium.make, ID, scenario=scenario, overrides=keys) for keys in overrides]
            arenas = DummyVecEnv(each)
        else:
            arenas = Arenas(count, scenario, overrides)
        # Networks need rewards of about 1, and ranges of about 1 if there are any.
        reals = isinstance(arenas.observation_space, gymnasium.spaces.Box)
        self.arenas = VecNormalize(arenas, norm_obs=reals, gamma=settings.get("gamma", 0.99))
        settings["policy_kwargs"] = {"net_arch": settings.pop("layers", [64, 64])}
        kind = {"PPO": PPO, "DQN": DQN}[name]
        self.model = kind("MlpPolicy", self.arenas, seed=seed * count, device="cpu", **settings)
        if falling:
            self.model.exploration_schedule = lambda _: max(0.05, 1 - self.steps / falling)
        self.seconds = 0.0

    @property
    def steps(self):
        return self.model.num_timesteps

    def train(self, steps):
        """Train for so many more steps or, for PPO, until the update that follows them."""
        start = time.process_time()
        self.model.learn(steps, reset_num_timesteps=not self.steps)
        self.seconds += time.process_time() - start

    def train_until(self, seconds):
        """Train until this much processor time has been spent in all, or a little more."""
        while self.seconds < seconds:
            self.train(2048)

    def act(self, observations, greedy=True):
        return self.model.predict(self.arenas.normalize_obs(observations), deterministic=greedy)[0]

    def evaluate(self, scenario, overrides=None, seeds=range(20), greedy=True, courses=None):
        """The totals of one frozen episode on each seed, and on the course at the same place in `courses`."""
        arenas = gymnasium.make_vec(ID, len(seeds), scenario=scenario, overrides=overrides)
        observations, totals = arenas.reset(seed=list(seeds), options={"course": courses})[0], {}
        while len(totals) < len(seeds):
            observations, _, terminated, truncated, infos = arenas.step(self.act(observations, greedy))
            for n in np.flatnonzero(terminated | truncated):
                totals.setdefault(n, {name: infos[name][n] for name in infos if not name.startswith("_")})
        arenas.close()
        return [totals[n] for n in range(len(seeds))]
