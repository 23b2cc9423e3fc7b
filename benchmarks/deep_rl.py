"""PPO and DQN from stable-baselines3, trained through Animat's Gymnasium arena on one thread."""

import time
from functools import partial

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecNormalize

from animat.app.environment import ID

torch.set_num_threads(1)

ARENAS = 16  # stepped together, which spreads the cost of calling the network
# The library's defaults, but with larger batches and a higher learning rate, to suit short runs.
LEARNERS = {
    "PPO": (PPO, {"n_steps": 128, "batch_size": 256, "learning_rate": 1e-3}),
    "DQN": (DQN, {"batch_size": 128, "learning_rate": 1e-3, "train_freq": 1, "target_update_interval": 2000}),
}
EXPLORATION_STEPS = 50_000  # over which DQN's random actions fall to 5%
ROUND = ARENAS * 128  # steps between looks at the clock


class Trainer:
    """`seconds` is the processor time spent in training so far, without imports or building the network."""

    def __init__(self, name, scenario, overrides=None, seed=0):
        """`overrides` may be a list, with an item for each of the 16 arenas."""
        each = overrides if isinstance(overrides, list) else [overrides] * ARENAS
        arenas = DummyVecEnv(
            [partial(gymnasium.make, ID, scenario=scenario, overrides=keys) for keys in each]
        )
        # Networks need rewards of about 1, and ranges of about 1 if there are any.
        reals = isinstance(arenas.observation_space, gymnasium.spaces.Box)
        self.arenas = VecNormalize(arenas, norm_obs=reals)
        kind, settings = LEARNERS[name]
        self.model = kind("MlpPolicy", self.arenas, seed=seed * ARENAS, device="cpu", **settings)
        if kind is DQN:
            self.model.exploration_schedule = lambda _: max(0.05, 1 - self.steps / EXPLORATION_STEPS)
        self.seconds = 0.0

    @property
    def steps(self):
        return self.model.num_timesteps

    def train_until(self, seconds):
        """Train until this much processor time has been spent in all, or a little more."""
        while self.seconds < seconds:
            start = time.process_time()
            self.model.learn(ROUND, reset_num_timesteps=not self.steps)
            self.seconds += time.process_time() - start

    def evaluate(self, scenario, overrides=None, seeds=range(20), greedy=True, courses=None):
        """The totals of one frozen episode on each seed, and on the course at the same place in `courses`."""
        arenas = gymnasium.make_vec(ID, len(seeds), scenario=scenario, overrides=overrides)
        observations, totals = arenas.reset(seed=list(seeds), options={"course": courses})[0], {}
        while len(totals) < len(seeds):
            actions, _ = self.model.predict(self.arenas.normalize_obs(observations), deterministic=greedy)
            observations, _, terminated, truncated, infos = arenas.step(actions)
            for n in np.flatnonzero(terminated | truncated):
                totals.setdefault(n, {name: infos[name][n] for name in infos if not name.startswith("_")})
        arenas.close()
        return [totals[n] for n in range(len(seeds))]
