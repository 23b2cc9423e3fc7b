"""The multiplexer: the leading bits of a random input address the data bit that is the answer."""

from typing import Literal

from pydantic import field_validator

from animat.cfs.bits.strings import span, write_bits
from animat.cfs.layout import Field, Port, Real
from animat.files.settings import setting
from animat.interfaces.metrics import EPISODE_METRICS, TOTAL_REWARD, Metric
from animat.interfaces.tasks.task import ACCURACY, Task, TaskSettings
from animat.jit.arrays import floats
from animat.jit.state import kernel
from animat.sim.functions import ADDRESS_BITS, multiplex

BIT_VALUES = (("0", "0"), ("1", "1"))


class Multiplexer(Task):
    """To draw it: `shown` or `readings`, of which the first `address_bits` are the address, and `answer`."""

    saved = ("answer",)

    bits: int
    address_bits: int
    answer: int

    def __init__(self, bits: int, real: bool, seed: int) -> None:
        self.bits, self.address_bits = bits, ADDRESS_BITS[bits]
        names = [f"address {n}" for n in range(self.address_bits)]
        names += [f"data {n}" for n in range(bits - self.address_bits)]
        binary = Port("problem", "input", tuple(Field(name, 1, BIT_VALUES) for name in names))
        super().__init__(seed, binary, Port.for_commands("answer", ("answer 0", "answer 1")))
        if real:  # `shown` keeps the thresholded bits, which the detector does not post
            self.observation = Port("problem", "input", reals=tuple(Real(name, 0, 1) for name in names))
            self.readings = floats(bits)
        self.restart(0)

    @kernel
    def advance(self) -> None:
        self.status.terminated, self.status.succeeded = True, self.command == self.answer

    @kernel
    def restart(self, robot: int) -> None:
        self.check_robot(robot)
        if len(self.readings):
            for position in range(self.bits):
                self.readings[position] = self.stream.uniform()
                write_bits(self.shown, 0, position, 1, int(self.readings[position] >= 0.5))
        else:
            for word in range(self.shown.shape[1]):
                self.shown[0, word] = self.stream.word() & span(word, 0, self.bits)
        self.answer = multiplex(self.shown, self.address_bits)


class MultiplexerSettings(TaskSettings):
    """The Boolean multiplexer, one problem a step."""

    reward_kind = "answer"
    kind: Literal["multiplexer"] = "multiplexer"
    bits: int = setting(6, "Size of the input: 3, 6, 11, 20, 37, 70, 135 or 264.", "bits", ge=3, le=264)
    real: bool = setting(False, "Show reals in [0, 1), which count as 1 from 0.5 up, in place of bits.")

    @field_validator("bits")
    @classmethod
    def _whole_multiplexer(cls, bits: int) -> int:
        if bits not in ADDRESS_BITS:
            raise ValueError(f"should be one of {', '.join(map(str, ADDRESS_BITS))}, not {bits}")
        return bits

    def continuous(self) -> bool:
        return self.real

    def task(self, seed: int) -> Multiplexer:
        return Multiplexer(self.bits, self.real, seed)

    def metrics(self) -> tuple[Metric, ...]:
        return (ACCURACY, *EPISODE_METRICS, TOTAL_REWARD)

    def xcs_preset(self) -> str:
        return f"{'real-' * self.real}multiplexer-{self.bits}"
