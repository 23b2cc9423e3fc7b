"""The files that a run was asked to write: checked before it starts, and written however it ends."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from animat.files.errors import InputError
from animat.files.writing import check_writable, whole
from animat.interfaces.controller_kinds import LEARNERS
from animat.jit.snapshot import walk
from animat.scenarios.checkpoint import save_checkpoint
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.runs.trace import Trace
from animat.scenarios.spec.attachments import world_files

CHECKPOINT_SECONDS = 60.0


def rule_paths(simulation: Simulation, path: Path) -> dict[int, Path]:
    """Where each learner's rules go. With several robots, `a.rules` becomes `a.NAME.rules`."""
    several = len(simulation.agents) > 1
    paths = {
        robot: path.with_name(f"{path.stem}.{agent.name}{path.suffix}") if several else path
        for robot, agent in enumerate(simulation.agents)
        if simulation.members[robot].controller.kind in LEARNERS
    }
    if not paths:
        raise InputError(f"the {simulation.members[0].controller.kind} controller has no rules to save", path)
    return paths


def save_rules(simulation: Simulation, path: Path) -> None:
    for robot, target in rule_paths(simulation, path).items():
        if rules := simulation.agents[robot].controller.rules():
            rules.save(target)


@dataclass
class Outputs:
    rules: Path | None = None
    checkpoint: Path | None = None
    trace: Path | None = None
    others: tuple[Path, ...] = ()  # written by the caller, and checked with the rest

    def paths(self, simulation: Simulation) -> list[Path]:
        rules = rule_paths(simulation, self.rules).values() if self.rules else ()
        return [*rules, *filter(None, (self.checkpoint, self.trace)), *self.others]

    def check(self, simulation: Simulation) -> None:
        scenario = simulation.scenario
        taken = {
            path.resolve(): "the scenario reads it" for path in (*scenario.sources, *world_files(scenario))
        }
        for path in self.paths(simulation):
            check_writable(path)
            if path.resolve() in taken:
                raise InputError(f"will not be written, because {taken[path.resolve()]}", path)
            taken[path.resolve()] = "it is named for two outputs"
        if self.checkpoint:
            for _, state in walk(simulation.loop):
                state.remember()  # a part that cannot be saved says so now

    @contextmanager
    def attached(self, simulation: Simulation) -> Iterator[None]:
        """Trace while the block runs, and save the rules and the checkpoint when it ends."""
        self.check(simulation)
        self._saved = time.monotonic()
        with ExitStack() as stack:
            if self.trace:
                file = stack.enter_context(stack.enter_context(whole(self.trace)).open("w", encoding="utf-8"))
                simulation.observers.append(trace := Trace(simulation, file))
                stack.callback(simulation.observers.remove, trace)
            yield
            if self.rules:
                save_rules(simulation, self.rules)
            if self.checkpoint:
                save_checkpoint(simulation, self.checkpoint)

    def keep_up(self, simulation: Simulation) -> None:
        """Call between steps: writes the checkpoint once a minute."""
        if self.checkpoint and time.monotonic() - self._saved >= CHECKPOINT_SECONDS:
            save_checkpoint(simulation, self.checkpoint)
            self._saved = time.monotonic()
