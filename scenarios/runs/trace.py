"""Every step of a run as CSV, written as it goes."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np

from animat.files.errors import notice
from animat.files.writing import spreadsheet_text, whole
from animat.interfaces.agent import Agent
from animat.interfaces.metrics import WINDOW
from animat.interfaces.trail import COLUMNS, HEADING
from animat.scenarios.runs.simulation import Simulation


@contextmanager
def tracing(simulation: Simulation, path: Path | None, messages: bool = False) -> Iterator[None]:
    """Trace the block's steps. If the disk fills, the run goes on, and the error comes at its end."""
    if path is None:
        yield
        return
    with whole(path) as draft, draft.open("w", encoding="utf-8") as file:
        trace, errors = (MessageTrace if messages else Trace)(simulation, file), list[OSError]()

        def observe(first: int, last: int) -> None:
            try:
                if not errors:
                    trace(first, last)
            except OSError as error:
                errors.append(error)
                draft.write_bytes(b"")  # which makes room for the other outputs
                notice(f"the trace stops at step {first:,}, and the run goes on without it", path)

        simulation.observers.append(observe)
        try:
            yield
        finally:
            simulation.observers.remove(observe)
            trace.close()
        if errors:
            raise errors[0]


class Trace:
    """An observer that writes one row for each robot and step: the pose after it, and what led there."""

    columns: tuple[str, ...] = (*COLUMNS, "explored")

    def __init__(self, simulation: Simulation, file: TextIO) -> None:
        self.simulation, self.writer = simulation, csv.writer(file, lineterminator="\n")
        self.writer.writerow(("step", "robot", *self.columns))

    def __call__(self, first: int, last: int) -> None:
        by_robot = [self._rows(robot, first, last) for robot in range(len(self.simulation.agents))]
        self.writer.writerows(row for rows in zip(*by_robot) for row in rows)

    def close(self) -> None:
        pass

    def _rows(self, robot: int, first: int, last: int) -> list[tuple[object, ...]]:
        agent, steps = self.simulation.agents[robot], self.simulation.recent(robot, first, last)
        steps[:, HEADING] = np.degrees(steps[:, HEADING]) % 360
        name, explored = spreadsheet_text(agent.name), agent.trail.explored.astype(int).tolist()
        commands = [
            *map(spreadsheet_text, agent.bus.layout.outputs[0].commands),
            "",
        ]  # the last is NO_COMMAND
        return [
            (
                step,
                name,
                x,
                y,
                heading,
                commands[int(command)],
                reward,
                int(bumped),
                int(ended),
                explored[(step - 1) % WINDOW],
            )
            for step, (x, y, heading, command, reward, bumped, ended) in enumerate(steps.tolist(), first + 1)
        ]


class MessageTrace(Trace):
    """Adds each step's message list, the bid behind each message, the rules that acted, and the reason.

    These are known only for the latest step, so it has the simulation pause after every one.
    """

    columns = (*COLUMNS, "messages", "bids", "active_rules", "explored", "why")

    def __init__(self, simulation: Simulation, file: TextIO) -> None:
        super().__init__(simulation, file)
        self.sensed: list[list[str]] = []
        for agent in simulation.agents:
            agent.controller.recording = True
        simulation.pauses.append(self._before_step)
        simulation.plan()

    def close(self) -> None:
        self.simulation.pauses.remove(self._before_step)

    def _before_step(self, now: int) -> int:
        """The detectors' messages are read first, since they post again when an episode is cut off."""
        self.simulation.loop.sense()
        self.sensed = [agent.bus.messages() for agent in self.simulation.agents]
        return now + 1

    def _rows(self, robot: int, first: int, last: int) -> list[tuple[object, ...]]:
        agent, sensed = self.simulation.agents[robot], self.sensed[robot]
        listed = agent.bus.listed()
        messages = " ".join([*sensed, *(bits for bits, _ in listed[len(sensed) :])])
        bids = " ".join(f"{bid:.6g}" for _, bid in listed)
        rules = " ".join(map(str, active_rules(agent)))
        why = spreadsheet_text(self.simulation.why(agent.name).text)
        return [
            (*row, messages, bids, rules, explored, why)
            for *row, explored in super()._rows(robot, first, last)
        ]


def active_rules(agent: Agent) -> tuple[int, ...]:
    """The ids of the rules behind what the robot did on its latest recorded step."""
    return tuple(getattr(agent.controller.record(), "active", ()))
