"""Condense a rule list: watch it drive, fit a short list to its choices, and test that on new seeds.

The short list then drives, and is corrected in the situations that it gets into. This is DAgger
(Ross, Gordon and Bagnell, 2011).
"""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from animat.cfs.condensing.comparison import Comparison, Steps
from animat.cfs.condensing.condenser import Condenser
from animat.cfs.condensing.fitter import Fitter
from animat.cfs.controller import Controller
from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError
from animat.scenarios.runs.bench import Bench
from animat.scenarios.spec.schema import Scenario

AGREEMENT = 0.999
MAX_RULES = 64  # for each effector
CORRECTIONS = 8  # rounds of driving and fitting again, at most
PROOF = 3  # rounds in a row that need no correction
LESSON = 500  # steps of a drive that is fitted to; many short ones meet more situations than a few long ones
STEPS = 2500  # of a drive on trial
FIRST_SEED = 1_000_000  # far from the seeds that people learn and test on

Progress = Callable[[str, int, int], None]  # what it is doing, the stages done, and how many there may be


@dataclass(frozen=True)
class Condensed:
    """The short rules, and how they did on seeds that they were not fitted to."""

    rules: RuleFile
    agreement: float  # the share of steps with the same commands, while each list drove for half of them
    steps: int
    original_figures: dict[str, float]  # the scenario's metrics, as means over drives of `STEPS` steps
    figures: dict[str, float]


def condense(
    rules: RuleFile,
    scenario: Scenario,
    robot: int | str | None = 0,
    *,
    agreement: float = AGREEMENT,
    max_rules: int = MAX_RULES,
    quick: bool = False,
    progress: Progress = lambda *_: None,
) -> Condensed:
    """A default with its exceptions that chooses as these rules do in the scenario, without its events.

    It stops adding rules at the given agreement, or at `max_rules` for an effector. `quick` drives less.
    """
    if not 0 < agreement <= 1 or max_rules < 1:
        raise InputError("the agreement should be over 0 and at most 1, and max_rules at least 1")
    progress("Watching the rules drive", 0, CORRECTIONS + 2)
    track = _Track(scenario, robot, rules)
    rules = track.rules
    if not rules.rules or rules.notation.condenser is None:
        raise InputError("holds no rules that can be condensed", rules.source)
    drives, trials = (20, 4) if quick else (40, 16)
    original = track.controller(rules)
    drive = track.drive(original, track.controller(track.blank), 2 * drives)
    if drive.most_remembered > 1:
        raise InputError("cannot be condensed: it keeps several internal messages at once", rules.source)
    condenser = rules.notation.condenser(rules, track.layout, track.settings, drive.driver)
    fitter = Fitter(condenser, agreement, max_rules)
    fitter.add(drive.driver, np.ones(len(drive.driver)))
    short = fitter.fit() if quick else _corrected(fitter, track, original, drives, progress)
    progress("Trying the short list on new seeds", CORRECTIONS + 1, CORRECTIONS + 2)
    condensed, seeds = track.controller(short), track.next_seed
    before = track.drive(original, condensed, trials, STEPS)
    track.next_seed = seeds
    after = track.drive(condensed, original, trials, STEPS)
    agreed = np.concatenate([before.agreed(condenser), after.agreed(condenser)])
    heading = (
        f"; Condensed from {len(rules.rules):,} rules. On new seeds of {scenario.name}, it made the same "
        f"choice on {agreed.mean():.2%} of {len(agreed):,} steps.",
        "; The first rule that matches decides. The figures only keep that order.",
    )
    first = dataclasses.replace(short.rules[0], above=(*heading, *short.rules[0].above))
    short = dataclasses.replace(short, rules=(first, *short.rules[1:]))
    return Condensed(short, float(agreed.mean()), len(agreed), before.figures, after.figures)


def _corrected(
    fitter: Fitter, track: "_Track", original: Controller, drives: int, progress: Progress
) -> RuleFile:
    """Let the short list drive, and fit it again wherever it goes wrong."""
    short, sound = fitter.fit(), 0
    for done in range(1, CORRECTIONS + 1):
        progress(f"Correcting a list of {len(short.rules)} rules", done, CORRECTIONS + 2)
        drive = track.drive(track.controller(short), original, drives)
        wrong = ~drive.agreed(fitter.condenser)
        # A wrong choice that was punished counts for as many steps as it takes to earn that much.
        costs = np.maximum(-drive.rewards, 0) / (np.median(np.abs(drive.rewards)) or np.inf)
        weights = 1 + np.minimum(costs, 1000).round() * wrong
        fitter.add(drive.passenger, weights)
        if weights @ wrong > 1.5 * max(1 - fitter.agreement, fitter.disagreement) * len(wrong):
            short, sound = fitter.fit(), 0
        elif (sound := sound + 1) == PROOF:
            break
    return short


@dataclass(frozen=True)
class _Drive:
    driver: Steps
    passenger: Steps
    rewards: NDArray[np.float64]
    figures: dict[str, float]
    most_remembered: int

    def agreed(self, condenser: Condenser) -> NDArray[np.bool_]:
        return np.asarray((condenser.actions(self.driver) == condenser.actions(self.passenger)).all(axis=1))


class _Track(Bench):
    """Each drive is on a new seed."""

    def __init__(self, scenario: Scenario, robot: int | str | None, rules: RuleFile) -> None:
        super().__init__(scenario, robot, rules)
        self.next_seed = FIRST_SEED + scenario.seed
        self.stage.mark()

    def drive(self, driver: Controller, passenger: Controller, drives: int, steps: int = LESSON) -> _Drive:
        stage, runs, totals = self.stage, [], []
        for seed in range(self.next_seed, self.next_seed + drives):
            stage.reset(seed)
            agent = stage.agents[self.robot]
            own, run = agent.controller, Comparison(agent.bus, driver, passenger, steps)
            agent.controller = run
            stage.step(steps)
            runs.append(run)
            totals.append(stage.totals(self.robot))
            agent.controller = own
        self.next_seed += drives
        figures = {name: [value for t in totals if (value := t[name]) is not None] for name in totals[0]}
        return _Drive(
            Steps.joined([run.driver.steps() for run in runs]),
            Steps.joined([run.passenger.steps() for run in runs]),
            np.concatenate([run.rewards for run in runs]),
            {name: float(np.mean(values)) for name, values in figures.items() if values},
            max(run.driver.most_remembered for run in runs),
        )
