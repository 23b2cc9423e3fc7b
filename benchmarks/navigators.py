"""Hand-written controls that go to a goal, on the same bits as the learners.

Importing this registers them as the controller kinds `seeker`, `bug` and `keep-right`.
"""

import functools

import numpy as np

from animat.cfs.bits.strings import bit_at
from animat.cfs.controls import Control
from animat.cfs.kinds import ControllerKind, register_kind


class Navigator(Control):
    """Reads the detectors' messages by name. A subclass's `choose` gives the command."""

    def __init__(self, bus):
        super().__init__(bus)
        self.ports = {port.name: (row, port) for row, port in enumerate(bus.layout.inputs)}
        self.readings = functools.cache(self.readings)

    def decide(self):
        self.bus.clear()
        self.bus.send(0, self.choose(*self.readings(self.bus.inputs.tobytes())))

    def answer(self, observation):
        """The command for all the detectors' bits, joined."""
        bits = iter(observation)
        for row, port in self.ports.values():
            for place in range(port.width):
                self.bus.post(row, place, 1, next(bits))
        return self.choose(*self.readings(self.bus.inputs.tobytes()))

    def readings(self, _):
        """The level of each of the first detector's fields, the goal's bearing, and the last command."""
        finder = self.bus.layout.inputs[0]
        levels = tuple(np.reshape(self.bits(finder.name), (len(finder.fields), -1)).sum(axis=1).tolist())
        last = next((command for command, bit in enumerate(self.bits("body")[:-1]) if bit), None)
        by_angle = dict(zip(finder.meaning.get("directions", ()), levels))
        return by_angle or levels, self.bearing(), last

    def bits(self, name):
        row, port = self.ports[name]
        return [bit_at(self.bus.inputs, row, self.bus.tag_width + place) for place in range(port.width)]

    def bearing(self):
        """The middle of the narrowest span that the beacon's bits allow, from -180 to 180."""
        spans, bits = self.ports["beacon"][1].meaning["spans"], self.bits("beacon")
        low, high = min((span for span, bit in zip(spans, bits) if bit), key=lambda span: span[1] - span[0])
        for (first, last), bit in zip(spans, bits):
            if not bit and low <= first and last <= high:
                low, high = (low, min(first, high)) if last == high else (max(last, low), high)
        return ((low + high) / 2 + 180) % 360 - 180


class Seeker(Navigator):
    """For `foresight`: takes the clear path that ends up facing nearest to the goal. It has no memory."""

    CROWDING = (0, 40, 150, 2000)  # degrees of detour that it accepts to avoid each level
    DAWDLING = 80  # the same, to avoid standing still; and in proportion for going slowly
    SECONDS = 0.7  # for which it supposes a command to turn it

    def __init__(self, bus):
        super().__init__(bus)
        self.speeds = bus.layout.outputs[0].meaning["speeds"]
        self.choose = functools.cache(self.choose)

    def choose(self, levels, goal, last):
        top, worst = max(speed for speed, _ in self.speeds), len(self.CROWDING) - 1
        spinning = self.speeds[last][1] if last is not None and not self.speeds[last][0] else 0

        def cost(command):
            (speed, turn), level = self.speeds[command], levels[command]
            crowding = (
                self.CROWDING[level] if speed else self.CROWDING[min(level, 2)] + 500 * (level == worst)
            )
            # It does not turn straight back, or it would dither between two gaps.
            dithering = 400 * (not speed and turn * spinning < 0)
            return abs(goal - turn * self.SECONDS) + crowding + self.DAWDLING * (1 - speed / top) + dithering

        return min(range(len(levels)), key=cost)


class Bug(Navigator):
    """For `ring` and `drive`: heads for the goal, and follows a wall in its way until the goal is ahead."""

    FORWARD, LEFT, RIGHT = range(3)
    side = 0  # 1 while it follows a wall on its left, and -1 on its right

    def choose(self, levels, goal, last):
        self.side *= last is not None  # each episode begins afresh
        if any(level > (abs(angle) > 40) for angle, level in levels.items() if abs(angle) < 75):
            lean = sum(level * np.sign(angle) for angle, level in levels.items())
            self.side = self.side or (1 if lean > 0 else -1)
            return self.turn(-self.side)
        if self.side and (goal or last != self.FORWARD):
            beside = any(level for angle, level in levels.items() if 40 < angle * self.side < 75)
            return self.turn(self.side) if last == self.FORWARD and not beside else self.FORWARD
        self.side = 0
        return self.turn(goal) if goal else self.FORWARD

    def turn(self, side):
        return self.LEFT if side > 0 else self.RIGHT


class KeepRight(Bug):
    """For a corridor, in which a bug would turn back: it hugs the wall on its right, as traffic does."""

    def choose(self, levels, goal, last):
        if any(level > 1 for angle, level in levels.items() if -75 < angle < 15):
            return self.LEFT
        beside = any(level > 1 for angle, level in levels.items() if angle < -75)
        return self.RIGHT if last == self.FORWARD and not beside and goal <= 0 else self.FORWARD


register_kind(ControllerKind("seeker", lambda settings, bus, stream: Seeker(bus)))
register_kind(ControllerKind("bug", lambda settings, bus, stream: Bug(bus)))
register_kind(ControllerKind("keep-right", lambda settings, bus, stream: KeepRight(bus)))
