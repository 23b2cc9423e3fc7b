"""Judge an expectation over its seeds. Whatever cannot be measured fails."""

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from animat.files.documents import as_typed, plain
from animat.scenarios.runs.episodes import events_left_out, is_one_world
from animat.scenarios.runs.result import figure
from animat.scenarios.spec.events import Event
from animat.scenarios.spec.expectations import BOUNDS, Expectation
from animat.scenarios.spec.names import is_sum
from animat.scenarios.spec.schema import Scenario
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


class _Fault(NamedTuple):
    seed: int
    robot: str
    cause: str
    value: _Value | None = None  # None if it could not be measured


def judge_event(number: int, event: Event, runs: Runs) -> Verdict:
    faults = {seed: "it never fired" for seed, run in runs.items() if not run.firings[number]}
    measured = f"fired in {len(runs) - len(faults)} of {len(runs)} seeds"
    return Verdict(f"event {number} ({event.kind})", "fires", measured, bool(runs) and not faults, faults)


def judge_digest(number: int, expectation: Expectation, seed: int, run: Measurement) -> Verdict:
    faults = {} if run.digest == expectation.digest else {seed: f"the digest is {run.digest}"}
    return Verdict(f"digest of seed {seed}", str(expectation.digest), run.digest, not faults, faults, number)


def judge(number: int, scenario: Scenario, runs: Runs, controls: Runs | None) -> Verdict:
    expectation = scenario.expect[number]
    values, unmeasured = _paired(number, runs, controls)
    whose = {robot: f"{robot}: " * (len(values) > 1) for robot in values}
    short = [
        _Fault(seed, robot, whose[robot] + _why(expectation, value), value)
        for robot, by_seed in values.items()
        for seed, value in by_seed.items()
        if not _meets(expectation, value)
    ]
    short.sort(key=lambda fault: -_shortfall(expectation, values[fault.robot][fault.seed]))
    met = len(runs) - len({fault.seed for fault in (*short, *unmeasured)})
    medians = {robot: _median(list(by_seed.values())) for robot, by_seed in values.items()}
    if expectation.over_seeds == "median":
        enough = all(_meets(expectation, median) for median in medians.values())
    else:
        enough = met >= expectation.share_of_seeds * len(runs) - 1e-9
    measured = f"{met} of {len(runs)} seeds"
    if medians and expectation.metric:
        shown = ", ".join(whose[robot] + _show(median) for robot, median in medians.items())
        if _is_total(scenario, expectation):
            episodes = _episodes(expectation)
            shown += (
                f" in all, {', '.join(figure(each.own / episodes) for each in medians.values())} an episode"
            )
        measured = f"median {shown}; {measured}"
    passed = bool(values) and enough and not unmeasured
    verdict = Verdict(_subject(expectation, scenario), _expected(expectation), measured, passed, {}, number)
    return _with_faults(verdict, expectation, unmeasured or short)


def _paired(
    number: int, runs: Runs, controls: Runs | None
) -> tuple[dict[str, dict[int, _Value]], list[_Fault]]:
    """By robot and seed, each value with the control's for the same two; and those that have no value."""
    values: dict[str, dict[int, _Value]] = {}
    unmeasured = []
    for seed, run in runs.items():
        theirs = controls[seed].readings[number] if controls else None
        for robot, own in run.readings[number].items():
            control = None if theirs is None else theirs.get(robot, "there is no such robot")
            if isinstance(own, str):
                unmeasured.append(_Fault(seed, robot, own))
            elif isinstance(control, str):
                unmeasured.append(_Fault(seed, robot, f"in the control, {control}"))
            else:
                values.setdefault(robot, {})[seed] = _Value(own, control)
    return values, unmeasured


def _with_faults(verdict: Verdict, expectation: Expectation, faults: list[_Fault]) -> Verdict:
    """The faults come worst first. A seed is listed once, for its worst robot."""
    if not faults:
        return verdict
    causes: dict[int, str] = {}
    for fault in faults:
        causes.setdefault(fault.seed, fault.cause)
    worst = faults[0]
    control = worst.value.control if worst.value else None
    bounds = {} if expectation.against and control is None else limits(expectation, control)
    return replace(verdict, faults=causes, robot=worst.robot, limits=bounds)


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


def _show(value: _Value) -> str:
    return figure(value.own) + ("" if value.control is None else f" against {figure(value.control)}")


def _why(expectation: Expectation, value: _Value) -> str:
    if expectation.reaches:
        return "not reached"
    return _show(value) if limits(expectation, value.control) else f"{_show(value)}: {NOT_POSITIVE}"


def _is_total(scenario: Scenario, expectation: Expectation) -> bool:
    """Whether it bounds a sum over all the held-out episodes."""
    metric = scenario.metrics.get(expectation.metric or "")
    return bool(
        expectation.held_out and metric and is_sum(metric) and not (metric.windowed or expectation.per)
    )


def _episodes(expectation: Expectation) -> int:
    assert expectation.held_out
    return len(expectation.held_out.courses or [None]) * expectation.held_out.each


def _subject(expectation: Expectation, scenario: Scenario) -> str:
    start, end = expectation.span(scenario.steps)
    whose = f"{expectation.robot}: " if expectation.robot else ""
    if expectation.reaches:
        return f"{whose}reaches {expectation.reaches} by step {end:,}"
    per = f" per {expectation.per:,}" if expectation.per else ""
    if worlds := expectation.held_out:
        fresh = "runs of one world" if is_one_world(scenario) else "unseen worlds"
        count = f"{len(worlds.courses):,} held-out courses" if worlds.courses else f"{worlds.each:,} {fresh}"
        if _is_total(scenario, expectation):
            per = " summed over the episodes"
        elif expectation.metric == "cells" and not per:
            per = " in the mean episode"
        left_out = f", without {', '.join(events)}" if (events := events_left_out(scenario)) else ""
        return f"{whose}{expectation.metric}{per}, frozen in {count}{left_out}"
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
