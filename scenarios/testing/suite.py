"""Test a scenario against its expectations."""

import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

from animat.cfs.kinds import KINDS, LEARNERS
from animat.files.documents import as_typed, plain
from animat.files.errors import InputError
from animat.scenarios.outputs import rule_files_for
from animat.scenarios.replay import evaluate_command, replay
from animat.scenarios.runs.episodes import is_one_world
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec.held_out import SAME_WORLD, HeldOut
from animat.scenarios.spec.idle import refuse_idle
from animat.scenarios.spec.loading import for_every_robot, load, revise
from animat.scenarios.spec.members import Member
from animat.scenarios.spec.names import Names
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.testing.measuring import Measurement, measure
from animat.scenarios.testing.verdicts import NOT_POSITIVE, Verdict, judge, judge_digest, judge_event
from animat.scenarios.workers.dispatch import Crash, run_all

MAX_LISTED = 5  # seeds at fault
_SUBJECT = ""  # the scenario itself, among its controls
_SAME_RUN = "the control changes nothing: every seed gives the same run"
_FIXED_FOR_CONTROLS = ("seed", "seeds", "steps", "expect")

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Report:
    source: str
    verdicts: tuple[Verdict, ...]
    replay: str  # the command that shows a run, less its seed
    seconds: float

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)

    def explain(self, verdict: Verdict) -> str:
        """A failure: measured beside expected, the seeds at fault, and how to see the worst."""
        seeds = list(verdict.faults)
        lines = [f"{verdict.subject}: expected {verdict.expected}; measured {verdict.measured}"]
        lines += [f"  seed {seed}: {verdict.faults[seed]}" for seed in seeds[:MAX_LISTED]]
        lines += [f"  ... and {len(seeds) - MAX_LISTED} more seeds"] * (len(seeds) > MAX_LISTED)
        lines += [f"  replay: {command}" for command in verdict.replays]
        return "\n".join(lines + [f"  page: {verdict.page}"] * bool(verdict.page))


class Trial:
    """A scenario that is ready to be tested. Making one raises InputError if it cannot be."""

    def __init__(self, source: str | Path, overrides: Mapping[str, Any] | None = None) -> None:
        self.source, self.scenario = str(source), load(source, overrides)
        scenario = self.scenario
        if not scenario.expect:
            raise InputError("has no `expect`, so there is nothing to test", self.source)
        names = Names(tuple(scenario.members), scenario.steps, scenario.world, added=scenario.added_metrics)
        scenario.refuse(
            (("expect", number, *key), cause)
            for number, expectation in enumerate(scenario.expect)
            for key, cause in expectation.misfits(names)
        )
        scenario.refuse(scenario.leaks())
        refuse_idle(scenario)
        if is_one_world(scenario) and not all(_is_fixed(member) for member in scenario.members.values()):
            scenario.refuse(
                (("expect", number, "held_out"), f"these worlds would not be unseen: {SAME_WORLD}")
                for number, expectation in enumerate(scenario.expect)
                if expectation.held_out and not expectation.held_out.courses
            )
        # Expectations with the same control share its runs.
        self.control_of = {
            number: as_typed(plain(expectation.against))
            for number, expectation in enumerate(scenario.expect)
            if expectation.against is not None
        }
        firsts = {control: number for number, control in reversed(self.control_of.items())}
        self.variants = {_SUBJECT: scenario} | {control: self._control(n) for control, n in firsts.items()}

    def _control(self, number: int) -> Scenario:
        keys = self.scenario.expect[number].against
        if not isinstance(keys, dict):  # another kind of controller starts afresh
            keys = {"controller": {"kind": keys, "rules": None, "freeze": False}}
        if fixed := [key for key in keys if key.partition(".")[0] in _FIXED_FOR_CONTROLS]:
            cause = "it runs on the same seeds, for as long, and is measured in the same way"
            self._refuse_control(number, f"a control cannot change `{fixed[0]}`: {cause}")
        try:
            return revise(self.scenario, for_every_robot(self.scenario, keys))
        except InputError as error:
            self._refuse_control(number, str(error).removeprefix("--set: "))

    def _refuse_control(self, number: int, cause: str) -> NoReturn:
        self.scenario.refuse([(("expect", number, "against"), cause)])
        raise AssertionError("refuse always raises for a violation")

    def run(self, jobs: int | None = None, progress: Progress = lambda *_: None) -> Report:
        """Raises InputError if a run cannot be finished, or if a control turns out to change nothing."""
        started, scenario, seeds = time.perf_counter(), self.scenario, self.scenario.all_seeds
        pinned = {
            n: scenario.seed if e.seed is None else e.seed for n, e in enumerate(scenario.expect) if e.digest
        }
        plan = [(variant, seed) for variant in self.variants for seed in seeds]
        runs = self._measure(
            list(dict.fromkeys(plan + [(_SUBJECT, s) for s in pinned.values()])), jobs, progress
        )
        own = {seed: runs[_SUBJECT][seed] for seed in seeds}
        verdicts = []
        for number, expectation in enumerate(scenario.expect):
            controls = runs[self.control_of[number]] if number in self.control_of else None
            if number in pinned:
                verdicts.append(
                    judge_digest(number, expectation, pinned[number], runs[_SUBJECT][pinned[number]])
                )
            else:
                verdicts.append(judge(number, scenario, own, controls))
            if controls == own:
                too = any(NOT_POSITIVE in fault for fault in verdicts[-1].faults.values())
                self._refuse_control(number, _SAME_RUN + f". Besides, {NOT_POSITIVE}" * too)
        verdicts += [
            judge_event(n, event, own) for n, event in enumerate(scenario.events) if not event.optional
        ]
        command = replay(scenario, "watch", seeded=False)
        return Report(
            self.source, tuple(map(self._with_replays, verdicts)), command, time.perf_counter() - started
        )

    def _with_replays(self, verdict: Verdict) -> Verdict:
        if not verdict.faults:
            return verdict
        scenario = self.scenario.with_seed(next(iter(verdict.faults)))
        worlds = None if verdict.expectation is None else scenario.expect[verdict.expectation].held_out
        return replace(
            verdict, replays=_train_and_evaluate(scenario, worlds) if worlds else (replay(scenario, "watch"),)
        )

    def _measure(
        self, plan: list[tuple[str, int]], jobs: int | None, progress: Progress
    ) -> dict[str, dict[int, Measurement]]:
        """Each variant's runs, by seed."""
        Simulation(self.scenario.with_seed(plan[0][1])).world.close()  # so a mistake is reported once
        runs: dict[str, dict[int, Measurement]] = {variant: {} for variant in self.variants}
        crashes: dict[int, Crash] = {}
        scenarios = (self.variants[variant].with_seed(seed) for variant, seed in plan)
        with closing(run_all(measure, scenarios, jobs)) as answers:
            for done, (position, answer) in enumerate(answers, 1):
                variant, seed = plan[position]
                if isinstance(answer, Crash):
                    crashes[position] = answer
                else:
                    runs[variant][seed] = answer
                progress(done, len(plan))
        if crashes:
            crashed = {plan[position][1]: crashes[position].cause for position in sorted(crashes)}
            lines = [f"{len(crashed)} of {len({seed for _, seed in plan})} seeds crashed"]
            lines += [f"  seed {seed}: {cause}" for seed, cause in list(crashed.items())[:MAX_LISTED]]
            variant, seed = plan[min(crashes)]
            lines += [f"  replay: {replay(self.variants[variant].with_seed(seed), 'run')}"]
            raise InputError("\n".join(lines), self.source)
        return runs


def _is_fixed(member: Member) -> bool:
    """Whether it surely learns nothing from the run, as frozen rules and the built-in controls do not."""
    return member.controller.freeze or member.controller.kind in KINDS.keys() - LEARNERS.keys()


def _train_and_evaluate(scenario: Scenario, worlds: HeldOut) -> tuple[str, ...]:
    """The commands that list the held-out episodes that failed."""
    file = Path("trained.rules")
    keys = rule_files_for(scenario, file)
    training = [replay(scenario, "run", "--save-rules", file)] if keys else []
    return (*training, evaluate_command(scenario, worlds, keys))
