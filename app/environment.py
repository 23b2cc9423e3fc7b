"""A scenario as a Gymnasium environment. Importing this registers `animat/Arena-v0`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from animat.cfs.layout import Layout
from animat.files.errors import InputError, nearest
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.remote import Remote
from animat.scenarios.runs.reseeding import Reseeder
from animat.scenarios.runs.result import Figures
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.loading import load, revise
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.spec.seeds import MAX_SEED

if TYPE_CHECKING:
    from animat.app.viewer.painter import Painter

ID = "animat/Arena-v0"

Source = Scenario | str | Path | Mapping[str, Any]


class ArenaEnv(gymnasium.Env[NDArray[Any], Any]):
    """Each reset starts the scenario afresh, with the caller in place of one robot's controller.

    `overrides` has the keys of `--set`. With `continuous`, actions are the effectors' reals, in [-1, 1].
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        scenario: Source = "avoid",
        overrides: Mapping[str, Any] | None = None,
        robot: str | None = None,
        continuous: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise InputError(f"render_mode can be 'rgb_array' or None, not {render_mode!r}")
        self.scenario, self.robot = _with_free_robot(scenario, overrides, robot)
        self.render_mode, self.continuous = render_mode, continuous
        self.metadata = self.metadata | {"render_fps": max(1, round(1 / self.scenario.dt))}
        self._number = list(self.scenario.members).index(self.robot)
        self.simulation = Simulation(self.scenario)
        self._connect()
        layout = self.remote.bus.layout
        self.observation_space, self.action_space = _observations(layout), _actions(layout, continuous)
        self._choices = int(self.action_space.n) if isinstance(self.action_space, spaces.Discrete) else 0
        self._mark_start()

    def _connect(self) -> None:
        self.remote = Remote(self.simulation.loop, self.simulation.agents[self._number], self.continuous)
        self._reseeder: Reseeder | None = None
        self._painter: Painter | None = None

    def _mark_start(self) -> None:
        self.simulation.step(0)  # trains any Pittsburgh robots
        self._reseeder = Reseeder(self.simulation)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """A seed gives the world that `animat run --seed` gives. The option `course` picks one by number."""
        self.begin_episode(seed, options.get("course") if options else None)
        return self._observation(), {}

    def begin_episode(self, seed: int | None, course: int | None = None) -> None:
        """Reset, and leave the first observation in `remote`."""
        super().reset(seed=seed)
        if seed is None:
            seed = int(self.np_random.integers(MAX_SEED))
        remote, self._painter = self.remote, None
        if not (self._reseeder and self._reseeder.reseed(seed)):
            self.close()
            self.simulation = Simulation(self.scenario.with_seed(seed))
            remote.take_over(self.simulation.loop, self.simulation.agents[self._number])
            self._mark_start()
        if course is not None:
            world = self.simulation.world
            if not (isinstance(world, ArenaWorld) and isinstance(course, int | np.integer)):
                raise InputError(f"the course should be a number among `world.courses`, not {course!r:.60}")
            if not world.reseed(seed, int(course)):
                raise InputError(f"course {course} cannot be laid out with the seed {seed}")
        remote.observe()

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """The last step's `info` holds the episode's totals."""
        if not (isinstance(action, int | np.integer) and 0 <= action < self._choices):  # the usual, quickly
            action = self.checked(action, self.action_space)
        self.remote.action[:] = action
        self.simulation.step()
        terminated, truncated = self.end_step()
        info = self.totals() if terminated or truncated else {}
        return self._observation(), self.remote.agent.last_reward, terminated, truncated, info

    def checked(self, action: Any, space: spaces.Space[Any]) -> NDArray[Any]:
        """An action, or a batch of them, as a row of floats for each."""
        try:
            array = np.asarray(action)
        except ValueError:  # a ragged list
            array = np.asarray(None)
        if array.shape == space.shape and array.dtype.kind in ("biuf" if self.continuous else "biu"):
            rows = array.astype(float, order="C").reshape(-1, len(self.remote.action))
            if self.remote.allows(rows):
                return rows
        raise InputError(" ".join(f"the action {action!r:.60} is not in {space!s:.80}".split()))

    def end_step(self) -> tuple[bool, bool]:
        """Leave the observation in `remote`, and say whether the episode terminated or was truncated."""
        remote = self.remote
        remote.observe()
        terminated = remote.terminated
        return terminated, not terminated and (remote.truncated or self.simulation.finished)

    def totals(self) -> Figures:
        return self.simulation.totals(self._number)

    def _observation(self) -> NDArray[Any]:
        return self.remote.observation.astype(self.observation_space.dtype)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from animat.app.viewer.painter import Painter

        self._painter = self._painter or Painter(self.simulation)
        return self._painter.rgb_array()

    def close(self) -> None:
        self.simulation.world.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"remote": None, "_reseeder": None, "_painter": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._connect()


def _with_free_robot(
    source: Source, overrides: Mapping[str, Any] | None, robot: str | None
) -> tuple[Scenario, str]:
    """The scenario with no learner built for the caller's robot, and that robot's name."""
    if isinstance(source, Scenario):
        scenario = revise(source, overrides) if overrides else source
    else:
        scenario = load(source, overrides)
    name = next(iter(scenario.members)) if robot is None else robot
    if name not in scenario.members:
        raise InputError(f"unknown robot '{name}'; {nearest(name, scenario.members)}")
    if scenario.members[name].controller.kind != "random":
        key = ".".join(map(str, scenario.key_of(name, "controller")))
        scenario = revise(scenario, {key: {"kind": "random", "rules": None}})
    return scenario, name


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


gymnasium.register(
    ID, f"{__name__}:ArenaEnv", vector_entry_point="animat.app.vector_environment:ArenaVectorEnv"
)
