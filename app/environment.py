"""A scenario as a Gymnasium environment. Importing this registers `animat/Arena-v0`."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from animat.cfs.layout import Layout
from animat.files.errors import InputError, nearest
from animat.interfaces.arena.world.editing import ArenaWorld
from animat.interfaces.batch import Restart, Seat, next_seed
from animat.interfaces.metrics import Metric
from animat.interfaces.remote import Remote
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.loading import load, revise
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.spec.seeds import MAX_SEED
from animat.scenarios.workers.plugins import plugins_of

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
        self._simulation, self._painter = Simulation(self.scenario), cast("Painter | None", None)
        self.limit = self.scenario.steps  # the steps after which an episode is truncated
        self._generator: np.random.Generator | None = None  # the one that the present seed came from
        courses = getattr(self.scenario.world, "courses", ())
        self._needs_python = bool(
            self.scenario.events or courses or plugins_of(self.scenario)
        )  # to begin an episode
        self._connect()
        layout = self.remote.bus.layout
        self.observation_space, self.action_space = _observations(layout), _actions(layout, continuous)
        self._choices = int(self.action_space.n) if isinstance(self.action_space, spaces.Discrete) else 0
        self._mark_start()

    def _connect(self) -> None:
        simulation = self._simulation
        self.remote = Remote(simulation.loop, simulation.agents[self._number], self.continuous)
        self.seat = Seat(self.remote, simulation.scenario.seed)

    def _mark_start(self) -> None:
        self._simulation.step(0)  # trains any Pittsburgh robots
        self._limit_episode()
        self._simulation.mark()

    def _limit_episode(self) -> None:
        referee = self._simulation.loop.referees[self._number]
        referee.limit, referee.final = self.limit, True
        self.seat.referee = referee

    @property
    def simulation(self) -> Simulation:
        """Whoever asks for it may change it, so from then on only Python begins its episodes."""
        self.seat.restarts, self._needs_python = (), True
        return self._caught_up()

    def _caught_up(self, ringing: bool = False) -> Simulation:
        """Tell the simulation what a batch has done in compiled code, and fire the events that are due."""
        simulation, seed = self._simulation, self.seat.seed
        if simulation.scenario.seed != seed:
            simulation.scenario = simulation.scenario.with_seed(seed)
            cast(ArenaWorld, simulation.world).seed, self._painter = seed, None
            simulation.log.marked.clear()
            simulation.log.note(0)
            simulation.plan()
        if ringing or simulation.steps >= simulation.next_pause:
            simulation.attend()
        return simulation

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """A seed gives the world that `animat run --seed` gives. The option `course` picks one by number."""
        self.begin_episode(seed, options.get("course") if options else None)
        return self._observation(), {}

    def begin_episode(self, seed: int | None, course: int | None = None) -> None:
        """Reset, and leave the first observation in `remote`."""
        super().reset(seed=seed)
        simulation, seat = self._simulation, self.seat
        in_arena = isinstance(simulation.world, ArenaWorld)
        if course is not None and not (in_arena and isinstance(course, int | np.integer)):
            raise InputError(f"the course should be a number among `world.courses`, not {course!r:.60}")
        if seed is None:
            following = self._generator is self.np_random
            seed = next_seed(seat.seed) if following else int(self.np_random.integers(MAX_SEED))
        if seed > MAX_SEED:
            raise InputError(f"the seed should be at most {MAX_SEED}, not {seed}")
        seat.seed, self._generator, self._painter = seed, self.np_random, None
        if not simulation.reset(seed, None if course is None else int(course)):
            seat.restarts = ()
            self.remote.take_over(simulation.loop, simulation.agents[self._number])
            self._mark_start()
        self._limit_episode()
        self.remote.observe()

    def join_batch(self) -> None:
        """After a reset, let a batch begin its later episodes in compiled code, if nothing needs Python."""
        simulation, seat = self._simulation, self.seat
        world, mark = simulation.world, simulation.beginning
        if mark and isinstance(world, ArenaWorld) and not (seat.restarts or self._needs_python):
            seat.restarts = (Restart(simulation.loop, world, mark),)
        seat.pause = seat.first_pause = 0 if simulation.stopped else simulation.next_pause

    def attend(self) -> None:
        """Finish a step that a batch has taken."""
        simulation = self._caught_up(ringing=True)
        if simulation.stopped:
            self._cut_off()
        self.seat.pause = simulation.next_pause

    def _cut_off(self) -> None:
        remote = self.remote
        if not (remote.terminated or remote.truncated):
            self._simulation.loop.cut_off(self._number)
            remote.observe()
            remote.truncated = True

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """The last step's `info` holds the episode's totals."""
        if not (isinstance(action, int | np.integer) and 0 <= action < self._choices):  # the usual, quickly
            action = self.checked(action, self.action_space)
        remote, simulation = self.remote, self._simulation
        remote.action[:] = action
        simulation.step()
        if simulation.stopped:
            self._cut_off()
        remote.observe()
        terminated, truncated = remote.terminated, remote.truncated
        info = simulation.totals(self._number) if terminated or truncated else {}
        return self._observation(), remote.agent.last_reward, terminated, truncated, info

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

    def reported(self) -> tuple[list[Metric], tuple[str, ...]]:
        """The metrics of an episode's totals, and the names of the counters that they are made from."""
        simulation = self._simulation
        names = simulation.totals(self._number)
        return [m for m in simulation.reported(self._number) if m.name in names], simulation.world.counters

    def _observation(self) -> NDArray[Any]:
        return self.remote.observation.astype(self.observation_space.dtype)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        from animat.app.viewer.painter import Painter

        simulation = self._caught_up()
        self._painter = self._painter or Painter(simulation)
        return self._painter.rgb_array()

    def close(self) -> None:
        self._simulation.world.close()

    def __getstate__(self) -> dict[str, Any]:
        self._caught_up()
        return vars(self) | {"remote": None, "seat": None, "_painter": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._connect()
        self._limit_episode()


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
