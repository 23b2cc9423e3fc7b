"""Judge an expectation over its seeds. Whatever cannot be measured fails."""

import statistics
from collections.abc import Mapping
from dataclasses import dataclass, field

from animat.scenarios.runs.result import figure
from animat.scenarios.spec.events import Event
from animat.scenarios.spec.expectations import BOUNDS, Expectation
from animat.scenarios.testing.measuring import Measurement
from animat.scenarios.workers.dispatch import Crash

Runs = Mapping[int, Measurement]  # by seed


@dataclass(frozen=True)
class Verdict:
    subject: str
    expected: str
    measured: str
    passed: bool
    faults: Mapping[int, str] = field(default_factory=dict)  # what was wrong with each seed that fell short


def judge_crashes(crashes: Mapping[int, Crash], seeds: int) -> Verdict:
    faults = {seed: crash.cause for seed, crash in crashes.items()}
    return Verdict(
        "every run finishes", "no crash", f"{len(faults)} of {seeds} seeds crashed", not faults, faults
    )


def judge_event(number: int, event: Event, runs: Runs) -> Verdict:
    faults = {seed: "it never fired" for seed, run in runs.items() if not run.firings[number]}
    measured = f"fired in {len(runs) - len(faults)} of {len(runs)} seeds"
    return Verdict(f"event {number} ({event.kind})", "fires", measured, bool(runs) and not faults, faults)


def judge_digest(expectation: Expectation, seed: int, run: Measurement | None) -> Verdict:
    measured = run.digest if run else "none"
    faults = {} if measured == expectation.digest else {seed: f"the digest is {measured}"}
    return Verdict(f"digest of seed {seed}", str(expectation.digest), measured, not faults, faults)


def judge(number: int, expectation: Expectation, steps: int, runs: Runs, controls: Runs | None) -> Verdict:
    """Against a control, each bound is a multiple of the control's value for the same seed and robot."""
    bounds = {"at_least": 1.0} if expectation.reaches else expectation.bounds
    pairs: dict[str, dict[int, tuple[float, float]]] = {}  # by robot and seed: the value and the bounds' unit
    unmeasured: dict[int, str] = {}
    for seed, run in runs.items():
        for robot, value in run.readings[number].items():
            unit = 1.0 if controls is None else _control(controls.get(seed), number, robot)
            if isinstance(value, str) or isinstance(unit, str):
                unmeasured[seed] = value if isinstance(value, str) else f"in the control, {unit}"
            else:
                pairs.setdefault(robot, {})[seed] = value, unit

    def meets(value: float, unit: float) -> bool:
        return all(BOUNDS[name](value, bound * unit) for name, bound in bounds.items())

    def show(robot: str, value: float, unit: float) -> str:
        shown = "not reached" if expectation.reaches else figure(value)
        return f"{robot}: " * (len(pairs) > 1) + shown + f" against {figure(unit)}" * (controls is not None)

    short = {
        seed: show(robot, *pair)
        for robot, by_seed in pairs.items()
        for seed, pair in by_seed.items()
        if not meets(*pair)
    }
    medians = {
        robot: [statistics.median(column) for column in zip(*p.values())] for robot, p in pairs.items()
    }
    met = len(runs) - len(short | unmeasured)
    if expectation.over_seeds == "median":
        enough = all(meets(*median) for median in medians.values())
    else:
        enough = met >= expectation.share_of_seeds * len(runs) - 1e-9
    measured = f"{met} of {len(runs)} seeds"
    if medians and expectation.metric:
        measured = (
            f"median {', '.join(show(robot, *median) for robot, median in medians.items())}; {measured}"
        )
    passed = bool(pairs) and enough and not unmeasured
    return Verdict(
        _subject(expectation, steps), _expected(expectation), measured, passed, unmeasured or short
    )


def _control(run: Measurement | None, number: int, robot: str) -> float | str:
    return run.readings[number].get(robot, "there is no such robot") if run else "the run crashed"


def _subject(expectation: Expectation, steps: int) -> str:
    start, end = expectation.span(steps)
    whose = f"{expectation.robot}: " if expectation.robot else ""
    if expectation.reaches:
        return f"{whose}reaches {expectation.reaches} by step {end:,}"
    per = f" per {expectation.per:,}" if expectation.per else ""
    return f"{whose}{expectation.metric}{per}, steps {start:,} to {end:,}"


def _expected(expectation: Expectation) -> str:
    control = expectation.against
    control = (
        control if isinstance(control, str | None) else ", ".join(f"{k}={v}" for k, v in control.items())
    )
    times = f" times {control}" if control else ""
    bounds = " and ".join(
        f"{name.replace('_', ' ')} {figure(b)}{times}" for name, b in expectation.bounds.items()
    )
    if expectation.over_seeds == "median":
        return f"median {bounds}"
    share = (
        "every seed" if expectation.share_of_seeds == 1 else f"{100 * expectation.share_of_seeds:g}% of seeds"
    )
    return f"{bounds} in {share}".strip()
