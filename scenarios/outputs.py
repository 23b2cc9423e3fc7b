"""The files that a run was asked to write: checked before it starts, and written however it ends."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from animat.cfs.kinds import LEARNERS
from animat.cfs.rulefile import RuleFile, read_rules
from animat.files.errors import InputError, notice
from animat.files.writing import check_destinations, identity
from animat.interfaces.plugins.registry import ENVIRONMENTS, FILES
from animat.jit.snapshot import walk
from animat.scenarios.checkpoint import save_checkpoint
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.runs.trace import tracing
from animat.scenarios.spec.attachments import held_out_files, rule_files, world_files
from animat.scenarios.spec.schema import Scenario

CHECKPOINT_SECONDS = 60.0


def check_outputs(outputs: Iterable[Path | None], *inputs: Scenario | Path | None) -> None:
    """Refuse outputs that cannot be written, that are named twice, or that would replace an input.

    A scenario stands for every file that it reads. Plug-ins, and the code that they import, always count.
    """
    if paths := [path for path in outputs if path]:
        read = [file for source in inputs if source for file in _files_of(source)]
        is_code = any(os.path.realpath(path).lower().endswith(".py") for path in paths)
        check_destinations(
            paths, [*read, *FILES.values(), *ENVIRONMENTS.values(), *(_modules() if is_code else ())]
        )


def _files_of(source: Scenario | Path) -> list[Path]:
    return [source] if isinstance(source, Path) else [*_setting_files(source), *rule_files(source)]


def _setting_files(scenario: Scenario) -> list[Path]:
    return [*scenario.sources, *world_files(scenario), *held_out_files(scenario)]


def _modules() -> list[Path]:
    files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return [Path(file) for file in files if isinstance(file, str)]


class Failures:
    """Lets each of several steps be tried though an earlier one failed, and reports them all at the end."""

    def __init__(self) -> None:
        self.errors: list[Exception] = []

    @contextmanager
    def held(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.errors.append(error)

    def report(self) -> None:
        """Raise the first error, which is likely to be the cause of the others, after printing those."""
        for error in self.errors[1:]:
            print(error, file=sys.stderr)
        if self.errors:
            raise self.errors[0]


def _rule_paths(scenario: Scenario, path: Path) -> dict[str, Path]:
    """Where each learner's rules go. With several robots, `a.rules` becomes `a.NAME.rules`."""
    several = len(scenario.members) > 1
    return {
        name: path.with_name(f"{path.stem}.{name}{path.suffix}") if several else path
        for name, member in scenario.members.items()
        if member.controller.kind in LEARNERS
    }


def rule_files_for(scenario: Scenario, path: Path) -> dict[str, str]:
    """The overrides that load the rules which were saved under a path."""
    files = _rule_paths(scenario, path).items()
    return {
        ".".join(map(str, scenario.key_of(name, "controller", "rules"))): str(file) for name, file in files
    }


def rule_paths(simulation: Simulation, path: Path) -> dict[int, Path]:
    return rule_paths_of(simulation.scenario, path)


def rule_paths_of(scenario: Scenario, path: Path) -> dict[int, Path]:
    """The same paths by the robot's number. Raises InputError if no robot has rules."""
    if not path.name:
        raise InputError("cannot be written: it is not an ordinary file", path)
    named = _rule_paths(scenario, path)
    paths = {robot: named[name] for robot, name in enumerate(scenario.members) if name in named}
    if not paths:
        kind = next(iter(scenario.members.values())).controller.kind
        raise InputError(f"the {kind} controller has no rules to save", path)
    return paths


def check_rule_outputs(scenario: Scenario, paths: Mapping[int, Path]) -> None:
    """A robot's rules may replace its own rule file, but no other input."""
    check_outputs(paths.values(), *_setting_files(scenario))
    starts = [member.controller.rules for member in scenario.members.values()]
    for robot, path in paths.items():
        if not ((own := starts[robot]) and identity(own) == identity(path)):
            check_destinations([path], rule_files(scenario))


def save_rules(simulation: Simulation, path: Path) -> None:
    """The best rules if they were kept. If they cannot be judged, the last are saved before saying so."""
    failures, keeper = Failures(), simulation.keeper
    learned: Sequence[object] = [agent.controller.rules() for agent in simulation.agents]
    with failures.held():
        learned = keeper.best_rules() if keeper else learned
    for robot, target in rule_paths(simulation, path).items():
        if isinstance(rules := learned[robot], RuleFile):
            _with_comments(rules, simulation, robot).save(target)
    failures.report()


def _with_comments(rules: RuleFile, simulation: Simulation, robot: int) -> RuleFile:
    """Keep what a person wrote in the robot's rule file. It is read now, as it may have been edited since."""
    file = [*simulation.scenario.members.values()][robot].controller.rules
    with suppress(InputError):  # the learned rules are saved even if it has gone
        return rules.with_comments_of(read_rules(file)) if file else rules
    return rules


@dataclass
class Outputs:
    rules: Path | None = None
    checkpoint: Path | None = None
    trace: Path | None = None
    others: tuple[Path, ...] = ()  # written by the caller, and checked with the rest
    resumed: Path | None = None  # the checkpoint that the run began from
    trace_messages: bool = False

    def paths(self, simulation: Simulation) -> list[Path]:
        rules = rule_paths(simulation, self.rules).values() if self.rules else ()
        return [*rules, *filter(None, (self.checkpoint, self.trace)), *self.others]

    def check(self, simulation: Simulation) -> None:
        """Only two outputs may replace an input: rules their rule file, and a checkpoint the one resumed."""
        scenario, rules = simulation.scenario, rule_paths(simulation, self.rules) if self.rules else {}
        if self.trace_messages and not self.trace:
            raise InputError("needs --trace FILE", "--trace-messages")
        check_destinations(self.paths(simulation))
        check_outputs([self.trace, *self.others], scenario, self.resumed)
        check_outputs([self.checkpoint], scenario)
        check_outputs(rules.values(), self.resumed)
        check_rule_outputs(scenario, rules)
        if self.checkpoint:
            for _, state in walk(simulation.loop):
                state.remember()  # a part that cannot be saved says so now

    @contextmanager
    def attached(self, simulation: Simulation) -> Iterator[None]:
        """Trace while the block runs. Even if it fails, save all that can be saved before saying so."""
        self.check(simulation)
        self._saved, failures = time.monotonic(), Failures()
        with failures.held(), tracing(simulation, self.trace, self.trace_messages), failures.held():
            yield
        for path, save in ((self.checkpoint, save_checkpoint), (self.rules, save_rules)):
            with failures.held():
                if path:
                    save(simulation, path)
                if path and failures.errors:
                    notice(f"saved at step {simulation.steps:,}, in spite of the error below", path)
        failures.report()

    def keep_up(self, simulation: Simulation) -> None:
        """Call between steps: writes the checkpoint once a minute."""
        if self.checkpoint and time.monotonic() - self._saved >= CHECKPOINT_SECONDS:
            try:
                save_checkpoint(simulation, self.checkpoint)
            except InputError as error:
                notice(f"{error}; the run goes on, and will try again")
            self._saved = time.monotonic()
