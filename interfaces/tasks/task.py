"""What the small worlds share: each shows an observation and takes an action, through the same modules."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import model_validator

from animat.cfs.bits.strings import words_for
from animat.cfs.layout import Port
from animat.cfs.message_list import NO_COMMAND
from animat.files.errors import InputError
from animat.files.settings import refusal
from animat.interfaces.metrics import Metric
from animat.interfaces.modules import Detector, DetectorSettings, Effector, EffectorSettings
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import Status, Unbuildable, World, WorldSettings
from animat.jit.arrays import Floats, Ints2D, floats, ints
from animat.jit.bits import WORD
from animat.jit.random import Stream
from animat.jit.state import kernel

TASKS = ("maze", "multiplexer", "corridor", "frog", "gymnasium")

ACCURACY = Metric("accuracy", "Share of trials answered rightly.", "successes", over="trials")
SUCCESS_RATE = Metric("success_rate", "Share of trials that reached the goal.", "successes", over="trials")


class Task(World):
    saved: ClassVar[tuple[str, ...]] = ("stream", "shown", "readings", "command", "amount", "payoff")

    status: Status
    stream: Stream
    shown: Ints2D  # one row: the bits on show
    readings: Floats  # the reals on show
    command: int  # the latest action, or NO_COMMAND
    amount: float  # the latest action, where it is a real
    payoff: float  # what the latest step was worth, where the task itself says

    def __init__(self, seed: int, observation: Port, action: Port) -> None:
        super().__init__(robots=1)
        self.observation, self.action = observation, action
        self.status, self.stream = self.statuses[0], Stream(seed, "world")
        self.shown, self.readings = ints(1, words_for(observation.width)), floats(len(observation.reals))

    def reseed(self, seed: int) -> bool:
        status = self.status
        status.bumped = status.terminated = status.truncated = status.succeeded = False
        self.command, self.amount, self.payoff, status.score = 0, 0.0, 0.0, 0.0
        self.counts.fill(0)
        self.stream.reseed(seed)
        self.restart(0)
        return True

    def check_robot(self, robot: int) -> None:
        if robot != 0:
            raise InputError("this world holds one robot, whose number is 0")

    def restored(self) -> None:
        super().restored()
        self.check("command", NO_COMMAND, max(0, len(self.action.commands) - 1))


class TaskSettings(WorldSettings):
    reward_kind: ClassVar[str]

    @model_validator(mode="wrap")
    @classmethod
    def _no_map(cls, data: Any, validate: Any) -> Any:
        if isinstance(data, dict) and "map" in data:
            raise refusal([(("map",), "only the arena has a map; a maze is read from `world.file`")])
        return validate(data)

    def defaults(self) -> dict[str, Any]:
        modules = {"detectors": [{"kind": "observation"}], "effectors": [{"kind": "action"}]}
        learners = {"xcs": {"preset": self.xcs_preset()}}
        return {
            "robot": modules | {"reward": {"kind": self.reward_kind}},
            "controller": learners | ({"kind": "xcs"} if self.continuous() else {}),
        }

    def xcs_preset(self) -> str:
        """The name of the XCS preset that learns this world."""
        return "standard"

    def continuous(self) -> bool:
        """Whether it shows only reals, which XCS reads and Holland's rules do not."""
        return False

    def build(self, robots: Mapping[str, RobotSettings], seed: int, dt: float) -> Task:
        if len(robots) != 1:
            raise Unbuildable((("robots",), f"a {self.kind} world holds one robot; the arena holds several"))
        return self.task(seed)

    def task(self, seed: int) -> Task:
        raise NotImplementedError


class Observation(Detector):
    task: Task
    width: int

    def __init__(self, task: Task) -> None:
        super().__init__(task.observation)
        self.task, self.width = task, task.observation.width

    @kernel
    def sense(self) -> None:
        task = self.task
        for start in range(0, self.width, WORD):
            self.bus.post(self.row, start, min(WORD, self.width - start), task.shown[0, start // WORD])
        for real in range(len(task.readings)):
            self.bus.readings[self.first_real + real] = task.readings[real]


class ObservationSettings(DetectorSettings):
    """All that a maze, multiplexer, corridor, frog or Gymnasium world shows."""

    worlds = TASKS
    kind: Literal["observation"] = "observation"

    def build(self, world: Task, robot: int, stream: Stream) -> Observation:
        return Observation(world)


class Action(Effector):
    task: Task
    real: bool

    def __init__(self, task: Task) -> None:
        super().__init__(task.action)
        self.task, self.real = task, bool(task.action.reals)

    @kernel
    def act(self, command: int) -> None:
        self.task.command = command
        if self.real:
            self.task.amount = self.amounts[0]


class ActionSettings(EffectorSettings):
    """The moves or answers of a maze, multiplexer, corridor, frog or Gymnasium world."""

    worlds = TASKS
    kind: Literal["action"] = "action"

    def build(self, world: Task, robot: int, stream: Stream) -> Action:
        return Action(world)
