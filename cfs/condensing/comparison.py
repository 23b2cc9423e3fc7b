"""Two frozen controllers at the wheel of one robot: both decide, one drives, and every step is logged."""

from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from animat.cfs.controller import Controller
from animat.cfs.message_list import MessageList
from animat.jit.arrays import Floats, Floats2D, Ints2D, floats, ints
from animat.jit.state import State, kernel


@dataclass(frozen=True)
class Steps:
    """What a controller read and did, one row a step. Messages are packed in words, tags included."""

    inputs: NDArray[np.int64]  # the detectors' messages, end to end
    readings: NDArray[np.float64]
    recalled: NDArray[np.int64]  # the internal message that it read, or zeros
    remembered: NDArray[np.int64]  # the one that it posted
    commands: NDArray[np.int64]
    amounts: NDArray[np.float64]

    def __len__(self) -> int:
        return len(self.commands)

    def columns(self) -> list[NDArray[Any]]:
        return [getattr(self, field.name) for field in fields(self)]

    def take(self, rows: NDArray[np.intp]) -> Self:
        return type(self)(*(column[rows] for column in self.columns()))

    @classmethod
    def joined(cls, parts: "list[Steps]") -> Self:
        return cls(*map(np.concatenate, zip(*(part.columns() for part in parts))))


class Seat(State):
    """One controller, with a message list of its own, and its log."""

    controller: Controller
    inputs: Ints2D
    readings: Floats2D
    recalled: Ints2D
    remembered: Ints2D
    commands: Ints2D
    amounts: Floats2D
    most_remembered: int  # internal messages at once

    def __init__(self, controller: Controller, steps: int) -> None:
        bus, self.controller = controller.bus, controller
        self.inputs, self.readings = ints(steps, bus.inputs.size), floats(steps, len(bus.readings))
        self.recalled, self.remembered = (ints(steps, bus.bits.shape[1]) for _ in range(2))
        self.commands, self.amounts = ints(steps, len(bus.output_tags)), floats(steps, len(bus.amounts))

    def decide(self, robot: MessageList, step: int) -> None:
        bus, output, words = self.controller.bus, self.controller.output, robot.bits.shape[1]
        for row in range(robot.detectors):
            for word in range(words):
                self.inputs[step, row * words + word] = bus.inputs[row, word] = robot.inputs[row, word]
        for real in range(len(bus.readings)):
            self.readings[step, real] = bus.readings[real] = robot.readings[real]
        self.note_memory(self.recalled, step)
        self.controller.decide()
        output.take_all()
        self.note_memory(self.remembered, step)
        for effector in range(len(output.commands)):
            self.commands[step, effector] = output.commands[effector]
        for amount in range(len(bus.amounts)):
            self.amounts[step, amount] = bus.amounts[amount]

    def note_memory(self, log: Ints2D, step: int) -> None:
        bus, found = self.controller.bus, 0
        for row in range(bus.detectors, bus.count):
            if not bus.gone[row]:
                found += 1
                for word in range(log.shape[1]):
                    log[step, word] = bus.bits[row, word]
        self.most_remembered = max(self.most_remembered, found)

    def steps(self) -> Steps:
        return Steps(*(getattr(self, field.name) for field in fields(Steps)))


class Comparison(Controller):
    """It takes at most the number of steps that it was made for."""

    driver: Seat
    passenger: Seat
    rewards: Floats
    step: int

    def __init__(self, bus: MessageList, driver: Controller, passenger: Controller, steps: int) -> None:
        super().__init__(bus)
        self.driver, self.passenger, self.rewards = Seat(driver, steps), Seat(passenger, steps), floats(steps)
        for controller in (driver, passenger):
            controller.bus.expire()

    @kernel
    def decide(self) -> None:
        bus, driver = self.bus, self.driver.controller
        self.driver.decide(bus, self.step)
        self.passenger.decide(bus, self.step)
        bus.clear()
        for effector in range(len(driver.output.commands)):
            if driver.output.obeyed[effector]:
                bus.send(effector, driver.output.commands[effector])
        for amount in range(len(bus.amounts)):
            bus.amounts[amount] = driver.bus.amounts[amount]

    @kernel
    def learn(self, reward: float, terminated: bool, truncated: bool) -> None:
        self.driver.controller.learn(reward, terminated, truncated)
        self.passenger.controller.learn(reward, terminated, truncated)
        self.rewards[self.step] = reward
        self.step += 1
