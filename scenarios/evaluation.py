"""How frozen rules do on courses, or in worlds that they have never seen."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist
from typing import Any

from animat.cfs.kinds import LEARNERS
from animat.files.documents import Document
from animat.files.errors import InputError, Place
from animat.files.shell import short_path
from animat.scenarios.replay import replay
from animat.scenarios.runs.episodes import (
    Episode,
    Examiner,
    causes,
    events_left_out,
    is_one_world,
    mean_cells,
    metric_over,
    success_rate,
)
from animat.scenarios.runs.simulation import Simulation
from animat.scenarios.runs.stage import Learned, learned_by
from animat.scenarios.spec.held_out import SAME_WORLD, HeldOut, courses_of
from animat.scenarios.spec.idle import refuse_idle
from animat.scenarios.spec.names import is_sum
from animat.scenarios.spec.schema import Scenario

LEAD_IN = 50  # the steps before a late collision at which its replay begins
LATE = 300
_NOT_METRICS = ("success_rate", "trials", "learning_problems", "goals")  # The outcomes say these.


class Evaluation:
    """Episodes, and what they add up to."""

    def __init__(self, examiner: Examiner, episodes: Sequence[Episode]) -> None:
        self.examiner, self.scenario, self.episodes = examiner, examiner.scenario, tuple(episodes)
        self.success_rate = success_rate(episodes)
        self.failures = tuple(episode for episode in episodes if not episode.success)

    def __repr__(self) -> str:
        successes = len(self.episodes) - len(self.failures)
        return f"<Evaluation of {self.scenario.name}: {successes} of {len(self.episodes)} episodes succeeded>"

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval for the success rate, which is sound at 0% and 100% too."""
        z, rate, count = NormalDist().inv_cdf(0.975), self.success_rate, len(self.episodes)
        centre = rate + z * z / (2 * count)
        half = z * math.sqrt(rate * (1 - rate) / count + z * z / (4 * count * count))
        low, high = ((centre + side * half) / (1 + z * z / count) for side in (-1, 1))
        return max(0.0, min(low, rate)), min(1.0, max(high, rate))

    @property
    def metrics(self) -> dict[str, float | None]:
        """The world's metrics. A sum is given for the mean episode."""
        figures: dict[str, float | None] = {}
        for metric in self.scenario.world_metrics:
            if metric.name == "cells":
                figures["cells"] = mean_cells(self.episodes)
            elif metric.name not in _NOT_METRICS:
                value = metric_over(metric, self.episodes)
                figures[metric.name] = value / len(self.episodes) if value and is_sum(metric) else value
        return figures

    @property
    def causes(self) -> dict[str, list[Episode]]:
        """The failures by cause, the commonest first. The worst of each, which failed soonest, come first."""
        worst_first = sorted(self.failures, key=lambda episode: (episode.failed_after, -episode.contacts))
        return {cause: [e for e in worst_first if e.cause == cause] for cause, _ in causes(self.failures)}

    @property
    def caveats(self) -> list[str]:
        """What the figures leave out, or might be taken for."""
        idle = [name for n, name in enumerate(self.scenario.members) if n not in self.examiner.players]
        events = events_left_out(self.scenario)
        return [
            *[f"Only the noise differs, since {SAME_WORLD}."] * is_one_world(self.examiner.frozen),
            *[f"Left out: {', '.join(events)}."] * bool(events),
            *[f"Not counted, having no part in the task: {', '.join(idle)}."] * bool(idle),
        ]

    def replay(self, episode: Episode) -> str:
        """The command that shows an episode."""
        late = (episode.first_collision or 0) > LATE and episode.outcome == "collision"
        start = ("--from", (episode.first_collision or 0) - LEAD_IN) * late
        return replay(self.examiner.scenario_of(episode), "watch", *start)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "course": episode.course and str(short_path(episode.course)),
                "seed": episode.seed,
                "robot": episode.robot,
                "outcome": episode.outcome,
                "success": episode.success,
                "steps": episode.steps,
                "seconds": round(episode.steps * self.scenario.dt, 9),
                "reward": episode.counts["reward"],
                "cells": episode.cells,
                "contacts": episode.contacts,
                "cause": episode.cause,
                "at": episode.at and [round(coordinate, 3) for coordinate in episode.at],
                "hit": episode.hit,
                "replay": None if episode.success else self.replay(episode),
            }
            for episode in self.episodes
        ]

    def to_frame(self) -> Any:
        """One row for each episode."""
        import pandas

        return pandas.DataFrame(self.rows())

    def model_dump(self) -> dict[str, Any]:
        """What `animat evaluate --json` prints."""
        summary = {
            "success_rate": self.success_rate,
            "interval": list(self.interval),
            "metrics": self.metrics,
            "causes": dict(causes(self.failures)),
            "caveats": self.caveats,
        }
        return {"scenario": self.scenario.name, **summary, "episodes": self.rows()}


def evaluate(
    scenario: Scenario,
    *,
    repeats: int | None = None,
    steps: int | None = None,
    progress: Callable[[int, int], None] = lambda *_: None,
) -> Evaluation:
    """Run the scenario's `controller.rules`, frozen: `repeats` times on each course, or in new worlds."""
    refuse_idle(scenario)
    given = {"courses": courses_of(scenario.world), "repeats": repeats, "steps": steps}
    examiner = Examiner(scenario, HeldOut.from_document(Document(given, {(): Place("evaluate")})))
    if not examiner.has_goal and scenario.world.kind != "arena":
        raise InputError(
            f"the {scenario.world.kind} world has no success to evaluate; use `animat run --freeze`"
        )
    learned = [member.controller.starting_rules() for member in scenario.members.values()]
    for (name, member), rules in zip(scenario.members.items(), learned):
        if member.controller.kind in LEARNERS and rules is None:
            whose = f"the robot '{name}'" if scenario.robots else f"the {member.controller.kind} controller"
            raise InputError(
                f"{whose} has no rules to evaluate; save some with `animat run --save-rules`", "--rules"
            )
    episodes = []
    for episode in examiner.run(learned):
        episodes.append(episode)
        progress(len(episodes), len(examiner.worlds) * len(examiner.players))
    return Evaluation(examiner, episodes)


def trained(simulation: Simulation) -> Sequence[Learned]:
    """What each robot takes away from a run: its best rules if they were kept, or else its last."""
    keeper = simulation.keeper
    return keeper.best_rules() if keeper else [learned_by(agent) for agent in simulation.agents]
