"""All that rules can read, as a row of named values, so that one value can be changed and tried."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from animat.cfs.controller import Controller
from animat.cfs.holland.tags import memory_actions
from animat.cfs.layout import Clause, Field, Layout, Port, Real, accepts

Value = str | float  # a field's bits, a reading, or the internal messages with spaces between them
Values = tuple[Value, ...]  # one for each sense
Bids = list[float | None]  # by command of the first effector; None if no rule speaks for it

_STRAIGHT_ON = ("forward", "ahead")
_BIT = (("0", "0"), ("1", "1"))


@dataclass(frozen=True)
class Sense:
    """One field or reading of a detector or, if its `part` is the whole layout, the internal messages."""

    name: str
    port: int
    part: Field | Real | Layout

    @cached_property
    def choices(self) -> Sequence[Value]:
        """The values worth trying. The first is its value at rest: straight on, far, or with no bit set."""
        if isinstance(self.part, Real):
            return [self.part.high - quarters * (self.part.high - self.part.low) / 4 for quarters in range(5)]
        if isinstance(self.part, Layout):
            return [""]
        values = sorted(self.part.values or _BIT, key=lambda v: (v[1] not in _STRAIGHT_ON, "1" in v[0]))
        return [bits for bits, _ in values]

    def words(self, value: Value) -> str:
        if isinstance(self.part, Real):
            return f"{value:.2g} {self.part.unit}".strip()
        if isinstance(self.part, Layout):
            return " and ".join(_remembered(self.part, message) for message in str(value).split()) or "empty"
        return dict(self.part.values or (("0", "no"), ("1", "yes"))).get(str(value), str(value))

    def clause(self, value: Value) -> Clause:
        if isinstance(self.part, Field) and not self.part.values:
            return Clause("", self.name if value == "1" else f"not {self.name}")
        return Clause(self.name, self.words(value))


class Senses:
    """The detectors' fields in order, then their readings, and last the internal messages."""

    def __init__(self, layout: Layout) -> None:
        self.layout, ports = layout, [*enumerate(layout.unambiguous.inputs)]
        self.fields = [Sense(f.name, n, f) for n, port in ports for f in _with_rows_split(port.fields)]
        self.reals = [Sense(real.name, n, real) for n, port in ports for real in port.reals]
        self.all = [*self.fields, *self.reals, Sense("memory", len(ports), layout)]
        self.at_rest: Values = tuple(sense.choices[0] for sense in self.all)

    def read(self, messages: Sequence[str], readings: Sequence[float]) -> Values:
        """The detectors' messages come first, as they do on the list."""
        layout, detectors = self.layout, len(self.layout.inputs)
        bits = "".join(text[layout.tag_width :][: port.width] for port, text in zip(layout.inputs, messages))
        parts: list[Value] = []
        for sense in self.fields:
            width = len(str(sense.choices[0]))
            parts, bits = [*parts, bits[:width]], bits[width:]
        return (*parts, *readings, " ".join(messages[detectors:]))

    def messages(self, values: Values) -> list[str]:
        layout = self.layout
        messages = [layout.tag(number) for number in range(len(layout.inputs))]
        for sense, bits in zip(self.fields, values):
            messages[sense.port] += str(bits)
        return [*(message.ljust(layout.length, "0") for message in messages), *str(values[-1]).split()]

    def bids(self, controller: Controller, values: Values) -> Bids:
        """What the controller's rules, as they now are, would bid if it sensed these values."""
        messages, readings = self.messages(values), [*map(float, values[len(self.fields) : -1])]
        return controller.appraise(messages, readings) if readings else controller.appraise(messages)


def _with_rows_split(fields: Sequence[Field]) -> list[Field]:
    """A row of bits with no named values has too many to try, so each of its bits stands alone."""
    split = []
    for field in fields:
        if field.values or field.width == 1:
            split.append(field)
        else:
            split += [Field(f"{field.name} bit {bit}", 1, _BIT) for bit in range(field.width)]
    return split


def copied_port(layout: Layout, message: str) -> Port | None:
    """The detector whose message this would be, had memory copied it."""
    fitting = (
        port for port, action in zip(layout.inputs, memory_actions(layout)) if accepts(action, message)
    )
    return min(fitting, key=lambda port: port.width, default=None)


def _remembered(layout: Layout, message: str) -> str:
    """A copy that is marked as a detector's is put in that detector's words."""
    port, payload = copied_port(layout, message), message[layout.tag_width :]
    return f"“{', '.join(port.words(payload))}”" if port and "1" in payload[port.width :] else payload


def winner(bids: Bids) -> int | None:
    """The first command with the highest bid."""
    offered = {command: bid for command, bid in enumerate(bids) if bid is not None}
    return max(offered, key=offered.__getitem__, default=None)


def changed(values: Values, changes: dict[int, Value]) -> Values:
    return tuple(changes.get(place, value) for place, value in enumerate(values))
