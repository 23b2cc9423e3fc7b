"""What the loop asks of whatever steers a robot."""

from collections.abc import Sequence
from typing import Any, ClassVar

from numpy.typing import NDArray

from animat.cfs.message_list import MessageList
from animat.cfs.output_interface import OutputInterface
from animat.cfs.rulefile import Rule, RuleFile
from animat.files.errors import InputError
from animat.jit.snapshot import array_bytes
from animat.jit.state import State, bounded, exclusive, virtual


class Controller(State):
    """Each step it decides, and then learns from what followed."""

    saved: ClassVar[tuple[str, ...]] = ("frozen", "exploring", "error", "size", "planned_steps", "output")

    bus: MessageList
    output: OutputInterface  # how the effectors settle between its messages
    frozen: bool  # it acts on its rules and leaves them exactly as they are
    recording: bool  # it keeps what `record` needs, which changes nothing else
    exploring: bool  # set in `decide`: this episode is for learning, and is left out of the scores
    at_random: bool  # set in `decide`: it chose its commands at random
    error: float  # set in `learn`: how far off its latest prediction was, if it makes any
    size: int  # its number of rules
    planned_steps: int = bounded(1, 2**62)  # the length of run that it paces itself for

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in ("load", "configure"):
            if name in vars(cls):
                setattr(cls, name, exclusive(vars(cls)[name]))

    def __init__(self, bus: MessageList) -> None:
        self.bus, self.output = bus, OutputInterface(bus)
        self.planned_steps = 20_000

    @virtual
    def decide(self) -> None:
        """Read the message list, clear it, and post messages for the effectors."""
        raise NotImplementedError

    @virtual
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        """Take the reward. After a truncated episode, the bus shows where it was cut off."""
        raise NotImplementedError

    def rules(self) -> RuleFile | None:
        """A copy of its rules with their permanent ids, if it is a kind that has any."""
        return None

    def load(self, rules: RuleFile) -> None:
        """Replace its rules."""
        raise NotImplementedError

    def put_rule(self, rule: Rule, replacing: int | None = None) -> int:
        """Add a rule, or put it in the place of the one with an id. Gives its id."""
        raise InputError("this learner's rules cannot be changed one by one; load a rule file")

    def remove_rule(self, number: int) -> None:
        raise InputError("this learner's rules cannot be changed one by one; load a rule file")

    def figures(self) -> dict[str, NDArray[Any]]:
        """A copy of its rules' figures by slot: `id` (-1 if empty), `decided`, `fired` and its own."""
        raise NotImplementedError

    def situation(self) -> tuple[list[str], list[float]]:
        """The messages and the readings that its latest decision was made on."""
        return [], []

    def appraise(self, messages: Sequence[str], readings: Sequence[float] = ()) -> list[float | None]:
        """What it would bid for each of the first effector's commands. Left out, `readings` are the bus's."""
        return []

    def matching(self) -> list[int]:
        """The slots of the rules that matched in the latest `appraise`."""
        return []

    def configure(self, settings: Any) -> None:
        """Take new learning settings during a run. Raises InputError for one that is fixed at the start."""
        raise NotImplementedError

    def fingerprint(self) -> bytes:
        """Bytes that change whenever its rules do."""
        return array_bytes(self)

    def record(self) -> Any:
        """What happened in the last cycle that ran while `recording`, as a frozen dataclass."""
        return None
