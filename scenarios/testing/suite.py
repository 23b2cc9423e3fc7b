"""Test scenarios against their expectations."""

import json
import os
import shlex
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from animat.files.errors import InputError
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.spec import sources
from animat.scenarios.spec.expectations import Expectation
from animat.scenarios.spec.loading import load, revise
from animat.scenarios.spec.names import Names
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.testing.measuring import Measurement, measure
from animat.scenarios.testing.verdicts import Verdict, judge, judge_crashes, judge_digest, judge_event
from animat.scenarios.workers.dispatch import Crash, run_all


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
        """A failure: measured beside expected, the seeds at fault, and how to watch the first."""
        seeds = sorted(verdict.faults)
        lines = [f"{verdict.subject}: expected {verdict.expected}; measured {verdict.measured}"]
        lines += [f"  seed {seed}: {verdict.faults[seed]}" for seed in seeds[:5]]
        lines += [f"  ... and {len(seeds) - 5} more seeds"] * (len(seeds) > 5)
        return "\n".join(lines + [f"  replay: {self.replay} --seed {seed}" for seed in seeds[:1]])


class Trial:
    """A scenario that is ready to be tested. Making one raises InputError if it cannot be."""

    def __init__(
        self, source: str | Path, overrides: Mapping[str, Any] | None = None, plugins: Sequence[Path] = ()
    ) -> None:
        self.source, self.scenario = str(source), load(source, overrides)
        scenario = self.scenario
        if not scenario.expect:
            raise InputError("has no `expect`, so there is nothing to test", self.source)
        names = Names(tuple(scenario.members), scenario.steps, scenario.world)
        scenario.refuse(
            (("expect", number, *key), cause)
            for number, expectation in enumerate(scenario.expect)
            for key, cause in expectation.misfits(names)
        )
        self.controls = {
            n: self._control(n, e) for n, e in enumerate(scenario.expect) if e.against is not None
        }
        words = ["animat", "watch", self.source, *(f"--plugin={plugin}" for plugin in plugins)]
        for key, value in (overrides or {}).items():
            words += ["--set", f"{key}={json.dumps(value, default=str)}"] * (key not in ("seed", "seeds"))
        self.replay = shlex.join(words)

    def _control(self, number: int, expectation: Expectation) -> Scenario:
        keys = expectation.against
        if not isinstance(keys, dict):
            # Another kind of controller starts afresh, and each robot's own choice is overruled.
            own = {"kind": keys, "rules": None, "freeze": False}
            sections = ["controller", *(f"robots.{name}.controller" for name in self.scenario.robots)]
            keys = dict.fromkeys(sections, own)
        try:
            control = revise(self.scenario, keys)
            if (control.steps, control.expect) != (self.scenario.steps, self.scenario.expect):
                raise InputError("a control cannot change `steps` or `expect`")
        except InputError as error:
            self.scenario.refuse([(("expect", number, "against"), str(error).removeprefix("--set: "))])
        return control

    def run(self, jobs: int | None = None, progress: Callable[[int, int], None] = lambda *_: None) -> Report:
        started, scenario, seeds = time.perf_counter(), self.scenario, self.scenario.all_seeds
        Simulation(scenario.with_seed(seeds[0]))  # a mistake in building it is an error, not a failure
        pinned = {
            n: scenario.seed if e.seed is None else e.seed for n, e in enumerate(scenario.expect) if e.digest
        }
        keys = {n: json.dumps(scenario.expect[n].against, default=str) for n in self.controls}
        variants = {"": scenario} | {keys[number]: control for number, control in self.controls.items()}
        plan = list(
            dict.fromkeys([(v, s) for v in variants for s in seeds] + [("", s) for s in pinned.values()])
        )
        runs: dict[str, dict[int, Measurement]] = {variant: {} for variant in variants}
        crashes: dict[int, Crash] = {}
        answers = run_all(measure, (variants[variant].with_seed(seed) for variant, seed in plan), jobs)
        for done, (position, answer) in enumerate(answers, 1):
            variant, seed = plan[position]
            if isinstance(answer, Crash):
                crashes[seed] = answer
            else:
                runs[variant][seed] = answer
            progress(done, len(plan))
        own = {seed: runs[""][seed] for seed in seeds if seed in runs[""]}
        verdicts = [judge_crashes(crashes, len({*seeds, *pinned.values()}))] if crashes else []
        for number, expectation in enumerate(scenario.expect):
            if expectation.digest:
                verdicts.append(judge_digest(expectation, pinned[number], runs[""].get(pinned[number])))
            else:
                controls = runs[keys[number]] if number in keys else None
                verdicts.append(judge(number, expectation, scenario.steps, own, controls))
        verdicts += [
            judge_event(n, event, own) for n, event in enumerate(scenario.events) if not event.optional
        ]
        return Report(self.source, tuple(verdicts), self.replay, time.perf_counter() - started)


def collect(paths: Sequence[str]) -> dict[str, bool]:
    """The scenarios to test, each with whether it was named, rather than found. No paths: the library."""
    found = {} if paths else dict.fromkeys(sources.library(), False)
    for path in paths:
        if not Path(path).is_dir():
            found[path] = True
        elif not (files := scenario_files(Path(path))):
            raise InputError("holds no scenario files, so there is nothing to test", path)
        else:
            found = dict.fromkeys(map(str, files), False) | found
    return dict(sorted(found.items()))


def scenario_files(folder: Path) -> list[Path]:
    """Every `*.scenario.yaml` under a folder, and any other YAML file there that has expectations."""
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "site-packages"]
        paths = [Path(parent, name) for name in names if name.lower().endswith((".yaml", ".yml"))]
        files += [path for path in paths if path.stem.lower().endswith(".scenario") or _expects(path)]
    return files


def _expects(path: Path) -> bool:
    try:
        return sources.read(path, []).get("expect") is not None
    except InputError:
        # Other tools' YAML is none of our business, but a broken scenario must not go unnoticed.
        return any(line.startswith((b"expect", b"extends")) for line in path.read_bytes().splitlines())
