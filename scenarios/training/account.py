"""How trained rules do in worlds that played no part in choosing them and, if poorly, why."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from animat.cfs.rulefile import RuleFile
from animat.scenarios.evaluation import Evaluation
from animat.scenarios.outputs import rule_paths_of
from animat.scenarios.runs.episodes import Episode, causes
from animat.scenarios.runs.result import figure
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.training.lessons import Rules

FIT = 0.7  # the least share of successes of rules that are fit to use
MARGIN = 0.05  # by which they may fall behind the control


@dataclass(frozen=True, repr=False)
class Training:
    """What `train` gives."""

    learned: Rules  # for each robot
    evaluation: Evaluation
    control: Evaluation
    control_kind: str
    further: tuple[Episode, ...]  # on the further courses, which it was trained on
    runs: int
    steps: int  # simulated in all
    ending: str  # why the search ended
    interrupted: bool
    found: bool  # Some run reached a goal or did a chore, or there was neither to find.

    def __repr__(self) -> str:
        rate, name = self.evaluation.success_rate, self.evaluation.scenario.name
        return f"<Training of {name}: success {rate:.1%}, {'fit to use' if self.fit else 'poor'}>"

    @property
    def rules(self) -> RuleFile:
        """Those of the first robot that has any."""
        return next(rules for rules in self.learned if isinstance(rules, RuleFile))

    def save(self, path: Path | str) -> list[Path]:
        """With several robots, `a.rules` becomes `a.NAME.rules`. Gives the files."""
        return save(self.evaluation.scenario, self.learned, Path(path))

    @property
    def fit(self) -> bool:
        own, control = self.evaluation, self.control
        if not (own.examiner.has_goal or own.scenario.world.kind == "arena"):
            return _pay(own.episodes) > _pay(control.episodes)
        return own.success_rate >= FIT and control.success_rate <= own.interval[1] + MARGIN

    @property
    def reasons(self) -> list[str]:
        """Why the rules are poor, if they are."""
        if self.fit:
            return []
        failures, kind = self.evaluation.failures, self.control_kind
        if not (self.found or self.evaluation.success_rate):
            return [
                f"The reward was never found: in {self.runs} runs the robot never once did its job. Pay for "
                "getting closer, with `approach`, `progress` or `towards`, and check that it can get there."
            ]
        reasons = []
        crashes = [episode for episode in failures if episode.outcome == "collision"]
        if 3 * (blind := sum(episode.unseen for episode in crashes)) > len(failures):
            reasons.append(
                f"It has a blind spot: in {blind} of {len(crashes)} collisions no range detector showed "
                "anything at its nearest level. Add beams or widen them, or drive more slowly."
            )
        if 3 * len(stuck := [episode for episode in failures if episode.outcome == "stuck"]) > len(failures):
            driving = [e for e in (*self.evaluation.episodes, *self.control.episodes) if e.outcome != "stuck"]
            if driving and _pay(stuck) >= _pay(driving):
                reasons.append(
                    f"Circling pays: a robot that gets nowhere earns {figure(_pay(stuck))} a step, and one "
                    f"that drives {figure(_pay(driving))}. Pay more for headway, or fine collisions less."
                )
        if not reasons and failures:
            cause, count = causes(failures)[0]
            reasons.append(
                f"The commonest failure, in {count} of {len(failures)}, is that it {_said(cause)}."
            )
        if self.control.success_rate > self.evaluation.success_rate or not reasons:
            reasons.append(f"The {kind} control does as well or better with the same senses.")
        return reasons

    def model_dump(self) -> dict[str, Any]:
        """What `animat train --json` prints."""
        own, control = (found.model_dump() for found in (self.evaluation, self.control))
        del own["episodes"]
        return own | {
            "worlds": len(self.evaluation.examiner.worlds),
            "control": {"kind": self.control_kind}
            | {key: control[key] for key in ("success_rate", "metrics")},
            "further_courses": {
                "episodes": len(self.further),
                "successes": sum(e.success for e in self.further),
            },
            "fit": self.fit,
            "reasons": self.reasons,
            "runs": self.runs,
            "steps": self.steps,
            "ending": self.ending,
        }


def save(scenario: Scenario, learned: Rules, path: Path) -> list[Path]:
    paths = rule_paths_of(scenario, path)
    for robot, target in paths.items():
        rules = learned[robot]
        assert isinstance(rules, RuleFile)
        rules.save(target)
    return list(paths.values())


def _pay(episodes: Sequence[Episode]) -> float:
    """The mean reward for a step."""
    return statistics.fmean(episode.counts["reward"] / episode.steps for episode in episodes)


def _said(cause: str) -> str:
    return f"was {cause}" if cause.startswith("stuck") else cause
