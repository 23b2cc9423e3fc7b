"""A scenario as a Gymnasium environment. Importing this registers `animat/Arena-v0`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from animat.cfs.layout import Layout
from animat.cfs.message_list import NO_COMMAND
from animat.files.errors import InputError, nearest
from animat.interfaces.remote import Remote
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.loading import load, revise
from animat.scenarios.spec.seeds import MAX_SEED

if TYPE_CHECKING:
    from animat.app.viewer.painter import Painter

ID = "animat/Arena-v0"


class ArenaEnv(gymnasium.Env[NDArray[Any], Any]):
    """Each reset starts the scenario afresh, with the caller in place of one robot's controller.

    `overrides` has the keys of `--set`. With `continuous`, actions are the effectors' reals, in [-1, 1].
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        scenario: str | Path | Mapping[str, Any] = "avoid",
        overrides: Mapping[str, Any] | None = None,
        robot: str | None = None,
        continuous: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode can be 'rgb_array' or None, not {render_mode!r}")
        loaded = load(scenario, overrides)
        self.robot = next(iter(loaded.members)) if robot is None else robot
        if self.robot not in loaded.members:
            raise InputError(f"unknown robot '{robot}'; {nearest(robot, loaded.members)}")
        key = ".".join(map(str, loaded.key_of(self.robot, "controller")))
        self.scenario = revise(loaded, {key: {"kind": "random", "rules": None}})  # until `Remote` takes over
        self.render_mode, self.continuous = render_mode, continuous
        self.metadata = self.metadata | {"render_fps": max(1, round(1 / loaded.dt))}
        self._start(loaded.seed)
        layout = self._remote.bus.layout
        self.observation_space, self.action_space = _observations(layout), _actions(layout, continuous)
        self._ranges = np.array([(real.low, real.high) for port in layout.outputs for real in port.reals]).T
        self._choices = int(self.action_space.n) if isinstance(self.action_space, spaces.Discrete) else 0

    def _start(self, seed: int) -> None:
        self.simulation = Simulation(self.scenario.with_seed(seed))
        self._agent = self.simulation.agent(self.robot)
        self._remote = Remote(self.simulation.loop, self._agent)
        self._painter: Painter | None = None
        if self.render_mode:
            from animat.app.viewer import painter

            self._painter = painter.Painter(self.simulation)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """A seed gives the world that `animat run --seed` gives."""
        super().reset(seed=seed)
        self._start(int(self.np_random.integers(MAX_SEED)) if seed is None else seed)
        return self._observe(), {}

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """The last step's `info` holds the episode's totals."""
        simulation, remote = self.simulation, self._remote
        self._order(action)
        simulation.step()
        terminated = remote.terminated
        truncated = not terminated and (remote.truncated or simulation.finished)
        info = simulation.totals(simulation.agents.index(self._agent)) if terminated or truncated else {}
        return self._observe(), self._agent.last_reward, terminated, truncated, info

    def _order(self, action: Any) -> None:
        bus = self._remote.bus
        if isinstance(action, int | np.integer) and 0 <= action < self._choices:  # the usual case, quickly
            self._remote.commands[0] = action
        elif not self.action_space.contains(np.asarray(action, np.float32 if self.continuous else None)):
            raise InputError(f"the action {action!r:.60} is not in {self.action_space}")
        elif self.continuous:
            low, high = self._ranges
            self._remote.commands[:], bus.amounts[:] = (
                NO_COMMAND,
                low + (high - low) * (np.asarray(action, float) + 1) / 2,
            )
        else:
            self._remote.commands[:] = action

    def _observe(self) -> NDArray[Any]:
        self._remote.observe()
        return self._remote.observation.astype(self.observation_space.dtype)

    def render(self) -> Any:
        return self._painter.rgb_array() if self._painter else None


def _observations(layout: Layout) -> spaces.Space[Any]:
    bits = sum(port.width for port in layout.inputs)
    reals = [(real.low, real.high) for port in layout.inputs for real in port.reals]
    if not reals:
        return spaces.MultiBinary(bits)
    lows, highs = np.array([(0, 1)] * bits + reals, np.float32).T
    return spaces.Box(lows, highs)


def _actions(layout: Layout, continuous: bool) -> spaces.Space[Any]:
    for port in layout.outputs:
        if not (port.reals if continuous else port.commands):
            has = "commands" if continuous else "reals"
            raise InputError(
                f"the {port.name} effector has only {has}, so it needs continuous={not continuous}"
            )
    if continuous:
        return spaces.Box(-1, 1, (sum(len(port.reals) for port in layout.outputs),))
    counts = [len(port.commands) for port in layout.outputs]
    return spaces.Discrete(counts[0]) if len(counts) == 1 else spaces.MultiDiscrete(counts)


gymnasium.register(ID, f"{__name__}:ArenaEnv")
