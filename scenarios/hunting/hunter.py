"""A hunt is made of rounds, each a search in a worker. They count in order, whichever ends first."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from animat.cfs.kinds import LEARNERS
from animat.files.errors import InputError, notice
from animat.scenarios.hunting.findings import Finding, finding_from
from animat.scenarios.hunting.scenes import Bench
from animat.scenarios.hunting.search import Failure, Search
from animat.scenarios.runs.episodes import events_left_out, frozen, is_one_world
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.workers.dispatch import Crash, run_all

ROUND_STEPS = 150_000
_LEAST_SECONDS = 0.25  # of a round, even if its worker was slow to start
_ENOUGH = 12  # failures that the reflex copes with, after which a round ends
_SHRINKS = 4  # the most failures of one cause that a round shrinks
_QUIET_ROUNDS = 4  # with nothing new, after which a hunt that has found something ends

Kind = tuple[str, bool]  # a cause, and whether the reflex shares it


@dataclass
class Haul:
    """What one round tried and found."""

    steps: int = 0
    trials: int = 0
    failures: int = 0
    seconds: float = 0.0  # of the processor
    findings: list[Finding] = field(default_factory=list)


_benches: list[Bench] = []  # the latest, which a worker uses for every round


def bench_for(scenario: Scenario) -> Bench:
    if not (_benches and _benches[0].scenario.typed is scenario.typed):
        _benches[:] = [Bench(scenario)]
    return _benches[0]


@dataclass
class Round:
    deadline: float
    known: frozenset[Kind] = frozenset()  # Earlier rounds have made small tests of these.

    def __call__(self, scenario: Scenario) -> Haul:
        started = time.process_time()
        bench, found = bench_for(scenario), dict[Kind, list[Failure]]()
        search, haul, witnessed = Search(bench.player, bench.witness, scenario.seed), Haul(), 0
        steps, trials = search.steps, bench.player.trials
        for failure in search.failures(ROUND_STEPS, max(self.deadline, time.time() + _LEAST_SECONDS)):
            found.setdefault((failure.trouble.cause, not failure.witnessed), []).append(failure)
            haul.failures, witnessed = haul.failures + 1, witnessed + failure.witnessed
            if witnessed == _ENOUGH or haul.failures == 10 * _ENOUGH:
                break
        haul.steps, haul.trials = search.steps - steps, bench.player.trials - trials
        for kind in sorted(found.keys() - self.known, key=lambda kind: kind[::-1]):
            if haul.findings and time.time() > self.deadline:
                break
            haul.findings += _smallest(found[kind], bench)
        haul.seconds = time.process_time() - started
        return haul


def _smallest(failures: list[Failure], bench: Bench) -> list[Finding]:
    findings: list[Finding] = []
    soonest = sorted(failures, key=lambda failure: failure.trouble.onset)
    for failure in soonest[: _SHRINKS if soonest[0].witnessed else 1]:
        findings += filter(None, [finding_from(failure, bench)])
        if findings and not (findings[-1].rank[1] or findings[-1].noisy):
            break
    return sorted(findings, key=lambda finding: (finding.size, finding.noisy))[:1]


class Hunt:
    """`findings` and `tried` are up to date whenever `run` reports progress, or is interrupted."""

    def __init__(self, scenario: Scenario) -> None:
        if scenario.world.kind != "arena" or scenario.robots:
            scenario.refuse(
                [(("robots" if scenario.robots else "world",), "a hunt follows one robot in an arena")]
            )
        if scenario.controller.kind in LEARNERS and not scenario.controller.rules:
            cause = f"the {scenario.controller.kind} controller has no rules; make some with `animat train`"
            raise InputError(cause, "--rules")
        if events := events_left_out(scenario):
            notice(f"a hunt leaves out {', '.join(events)}", scenario.name)
        if is_one_world(scenario):
            notice(
                "its room and start are fixed, so only noise and the timing of movers can vary", scenario.name
            )
        self.scenario, self.tried = frozen(scenario), Counter[str]()
        self.processor_seconds = 0.0  # of the rounds so far
        self.findings: dict[Kind, Finding] = {}
        bench = bench_for(self.scenario)  # This compiles before the clock starts, and shows any mistake once.
        list(Search(bench.player, bench.witness, 0).failures(500, time.time() + 1))

    def run(
        self, seconds: float, jobs: int | None = None, progress: Callable[[], None] = lambda: None
    ) -> None:
        if not seconds > 0:
            raise InputError(f"should be more than 0, not {seconds}", "--seconds")
        task, early, quiet = Round(time.time() + seconds), dict[int, Haul](), 0

        def rounds() -> Iterator[Scenario]:
            for number in itertools.takewhile(
                lambda n: not n or time.time() < task.deadline, itertools.count()
            ):
                yield self.scenario.with_seed((self.scenario.seed * 1_000_003 + number) % 2**62)

        with closing(run_all(task, rounds(), jobs)) as hauls:
            for position, haul in hauls:
                if isinstance(haul, Crash):
                    raise InputError(haul.cause)
                early[position] = haul
                while self.tried["rounds"] in early:
                    quiet = 0 if self._take(early.pop(self.tried["rounds"])) else quiet + 1
                    task.known = frozenset(kind for kind, found in self.findings.items() if not found.rank[1])
                    progress()
                    if quiet >= _QUIET_ROUNDS and any(not any(f.rank) for f in self.findings.values()):
                        return

    def _take(self, haul: Haul) -> bool:
        """Says whether it changes what would be reported."""
        self.tried.update(rounds=1, steps=haul.steps, trials=haul.trials, failures=haul.failures)
        before, self.processor_seconds = self.reported(), self.processor_seconds + haul.seconds
        for finding in haul.findings:
            kind = finding.cause, finding.shared
            if kind not in self.findings or finding.size < self.findings[kind].size:
                self.findings[kind] = finding
        return self.reported() != before

    def reported(self, everything: bool = False) -> list[Finding]:
        """One for each cause. Large ones, and those that the reflex shares, wait until no others are left."""
        chosen: list[Finding] = []
        for finding in sorted(self.findings.values(), key=lambda finding: sum(finding.rank)):
            plainest = everything or not chosen or sum(finding.rank) == sum(chosen[0].rank)
            chosen += [finding] * (plainest and not any(map(finding.repeats, chosen)))
        return chosen
