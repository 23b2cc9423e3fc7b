"""Every step of a run as CSV, written as it goes."""

import csv
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

import numpy as np

from animat.files.errors import notice
from animat.files.writing import spreadsheet_text, whole
from animat.interfaces.trail import COLUMNS, HEADING
from animat.scenarios.runs.simulation import Simulation


@contextmanager
def tracing(simulation: Simulation, path: Path | None) -> Iterator[None]:
    """Trace the block's steps. If the disk fills, the run goes on, and the error comes at its end."""
    if path is None:
        yield
        return
    with whole(path) as draft, draft.open("w", encoding="utf-8") as file:
        trace, errors = Trace(simulation, file), list[OSError]()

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
        if errors:
            raise errors[0]


class Trace:
    """An observer that writes one row for each robot and step: the pose after it, and what led there."""

    def __init__(self, simulation: Simulation, file: TextIO) -> None:
        self.simulation, self.writer = simulation, csv.writer(file, lineterminator="\n")
        self.writer.writerow(("step", "robot", *COLUMNS))

    def __call__(self, first: int, last: int) -> None:
        by_robot = [self._rows(robot, first, last) for robot in range(len(self.simulation.agents))]
        self.writer.writerows(row for rows in zip(*by_robot) for row in rows)

    def _rows(self, robot: int, first: int, last: int) -> list[tuple[object, ...]]:
        agent, steps = self.simulation.agents[robot], self.simulation.recent(robot, first, last)
        steps[:, HEADING] = np.degrees(steps[:, HEADING]) % 360
        name = spreadsheet_text(agent.name)
        commands = [
            *map(spreadsheet_text, agent.bus.layout.outputs[0].commands),
            "",
        ]  # the last is NO_COMMAND
        return [
            (step, name, x, y, heading, commands[int(command)], reward, int(bumped), int(ended))
            for step, (x, y, heading, command, reward, bumped, ended) in enumerate(steps.tolist(), first + 1)
        ]
