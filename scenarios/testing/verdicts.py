"""Judge an expectation over its seeds. Whatever cannot be measured fails."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from animat.files.documents import as_typed, plain
from animat.scenarios.runs.result import figure
from animat.scenarios.spec.events import Event
from animat.scenarios.spec.expectations import BOUNDS, Expectation
from animat.scenarios.spec.held_out import FRESH_WORLDS
from animat.scenarios.testing.measuring import Measurement

Runs = Mapping[int, Measurement]  # by seed

NOT_POSITIVE = (
    "a multiple of a control that is not positive means nothing; "
    "add `compare: difference` to bound the value less the control's"
)


@dataclass(frozen=True)
class Verdict:
    subject: str
    expected: str
    measured: str
    passed: bool
    faults: Mapping[int, str] = field(default_factory=dict)  # by seed that fell short, the worst first
    expectation: int | None = None  # its place in `expect`
    robot: str | None = None  # the one that did worst
    limits: Mapping[str, float] = field(default_factory=dict)  # the bounds for it, in the metric's units
    replays: tuple[str, ...] = ()  # the commands that show the worst seed
    page: str | None = None  # the file that shows the failure


class _Value(NamedTuple):
    """One robot's value in one run, or the medians of several, and the control's."""

    own: float
    control: float | None


def judge_event(number: int, event: Event, runs: Runs) -> Verdict:
    faults = {seed: "it never fired" for seed, run in runs.items() if not run.firings[number]}
    measured = f"fired in {len(runs) - len(faults)} of {len(runs)} seeds"
    return Verdict(f"event {number} ({event.kind})", "fires", measured, bool(runs) and not faults, faults)


def judge_digest(number: int, expectation: Expectation, seed: int, run: Measurement) -> Verdict:
    faults = {} if run.digest == expectation.digest else {seed: f"the digest is {run.digest}"}
    return Verdict(f"digest of seed {seed}", str(expectation.digest), run.digest, not faults, faults, number)


def judge(number: int, expectation: Expectation, steps: int, runs: Runs, controls: Runs | None) -> Verdict:
    """A control's value is that of the same seed and robot."""
    values: dict[str, dict[int, _Value]] = {}  # by robot and seed
    unmeasured: list[tuple[int, str, str]] = []  # seed, robot and why
    for seed, run in runs.items():
        for robot, own in run.readings[number].items():
            control = (
                controls[seed].readings[number].get(robot, "there is no such robot") if controls else None
            )
            if isinstance(own, str) or isinstance(control, str):
                unmeasured.append(
                    (seed, robot, own if isinstance(own, str) else f"in the control, {control}")
                )
            else:
                values.setdefault(robot, {})[seed] = _Value(own, control)

    def show(robot: str, value: _Value) -> str:
        return f"{robot}: " * (len(values) > 1) + _show(expectation, value)

    short = [
        (-_shortfall(expectation, value), seed, robot, show(robot, value))
        for robot, by_seed in values.items()
        for seed, value in by_seed.items()
        if not _meets(expectation, value)
    ]
    at_fault = unmeasured or [(seed, robot, shown) for _, seed, robot, shown in sorted(short)]
    faults: dict[int, str] = {}
    for seed, _, cause in at_fault:
        faults.setdefault(seed, cause)
    met = len(runs) - len({seed for _, seed, _, _ in short} | {seed for seed, _, _ in unmeasured})
    medians = {robot: _median(list(by_seed.values())) for robot, by_seed in values.items()}
    if expectation.over_seeds == "median":
        enough = all(_meets(expectation, median) for median in medians.values())
    else:
        enough = met >= expectation.share_of_seeds * len(runs) - 1e-9
    measured = f"{met} of {len(runs)} seeds"
    if medians and expectation.metric:
        shown = (show(robot, median).removesuffix(f": {NOT_POSITIVE}") for robot, median in medians.items())
        measured = f"median {', '.join(shown)}; {measured}"
    passed = bool(values) and enough and not unmeasured
    verdict = Verdict(_subject(expectation, steps), _expected(expectation), measured, passed, faults, number)
    if not at_fault:
        return verdict
    seed, robot, _ = at_fault[0]
    worst = values.get(robot, {}).get(seed)
    bounds = {} if controls and not worst else limits(expectation, worst.control if worst else None)
    return replace(verdict, robot=robot, limits=bounds)


def limits(expectation: Expectation, control: float | None) -> dict[str, float]:
    """Each bound in the metric's own units. Multiples of a control that is not positive give none."""
    if expectation.reaches:
        return {"at_least": 1.0}
    if control is None:
        return expectation.bounds
    if expectation.compare == "difference":
        return {name: control + bound for name, bound in expectation.bounds.items()}
    return {name: control * bound for name, bound in expectation.bounds.items() if control > 0}


def _meets(expectation: Expectation, value: _Value) -> bool:
    bounds = limits(expectation, value.control)
    return bool(bounds) and all(BOUNDS[name](value.own, limit) for name, limit in bounds.items())


def _shortfall(expectation: Expectation, value: _Value) -> float:
    bounds = limits(expectation, value.control).items()
    missed = (abs(value.own - limit) for name, limit in bounds if not BOUNDS[name](value.own, limit))
    return max(missed, default=math.inf)


def _median(values: list[_Value]) -> _Value:
    controls = [value.control for value in values if value.control is not None]
    own = statistics.median(value.own for value in values)
    return _Value(own, statistics.median(controls) if controls else None)


def _show(expectation: Expectation, value: _Value) -> str:
    if expectation.reaches:
        return "not reached"
    if value.control is None:
        return figure(value.own)
    meaningless = not limits(expectation, value.control)
    return f"{figure(value.own)} against {figure(value.control)}" + f": {NOT_POSITIVE}" * meaningless


def _subject(expectation: Expectation, steps: int) -> str:
    start, end = expectation.span(steps)
    whose = f"{expectation.robot}: " if expectation.robot else ""
    if expectation.reaches:
        return f"{whose}reaches {expectation.reaches} by step {end:,}"
    per = f" per {expectation.per:,}" if expectation.per else ""
    if worlds := expectation.held_out:
        count = (
            f"{len(worlds.courses):,} held-out courses"
            if worlds.courses
            else f"{worlds.repeats or FRESH_WORLDS:,} unseen worlds"
        )
        return f"{whose}{expectation.metric}{per}, frozen in {count}"
    return f"{whose}{expectation.metric}{per}, steps {start:,} to {end:,}"


def _expected(expectation: Expectation) -> str:
    control = expectation.against
    if isinstance(control, dict):
        control = ", ".join(f"{key}={as_typed(plain(value))}" for key, value in control.items())
    relation = "more than" if expectation.compare == "difference" else "times"
    of_control = f" {relation} {control}" if control else ""
    bounds = " and ".join(
        f"{name.replace('_', ' ')} {figure(bound)}{of_control}" for name, bound in expectation.bounds.items()
    )
    if expectation.over_seeds == "median":
        return f"median {bounds}"
    share = expectation.share_of_seeds
    return f"{bounds} in {'every seed' if share == 1 else f'{100 * share:g}% of seeds'}".strip()
