"""Training that keeps its best rules so far, since a learner's last rules need not be its best."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from animat.cfs.kinds import LEARNERS
from animat.cfs.rulefile import parse_rules
from animat.interfaces.loop import Loop
from animat.scenarios.runs.episodes import (
    CHOICE_SEEDS,
    Examiner,
    Learned,
    learned_by,
    mean_reward,
    success_rate,
)
from animat.scenarios.runs.result import Best
from animat.scenarios.spec.held_out import KeepBest
from animat.scenarios.spec.schema import Scenario


@dataclass(frozen=True)
class Candidate:
    """Every robot's rules at one step, and how they did on the worlds set aside."""

    step: int
    success_rate: float
    reward: float  # of the mean episode
    rules: list[str | None]  # the text of each learner's rule file


class Keeper:
    """It only reads the run, which goes just as it would without it."""

    def __init__(self, scenario: Scenario, settings: KeepBest, loop: Loop) -> None:
        self.scenario, self.settings, self.loop = scenario, settings, loop
        self._examiner = Examiner(scenario, settings, CHOICE_SEEDS)
        self.kept: Candidate | None = None
        self._latest: tuple[tuple[bytes, ...], Candidate] | None = None  # by the rules' fingerprints

    def next_step(self, now: int) -> int:
        return now - now % self.settings.every + self.settings.every

    def observe(self, _: int, last: int) -> None:
        if last % self.settings.every == 0:
            self.kept = self.best()

    def best(self) -> Candidate:
        """The present rules compete too, and win a tie. Asking changes nothing, so a run can be resumed."""
        present = self._present()
        return present if self.kept is None else max(present, self.kept, key=self._rank)

    def _rank(self, candidate: Candidate) -> tuple[float, ...]:
        """With no goal, success is only not colliding, which a robot that never moves would do best."""
        by = self.settings.by or ("success_rate" if self._examiner.has_goal else "reward")
        return getattr(candidate, by), candidate.reward

    def _present(self) -> Candidate:
        agents = self.loop.agents
        prints = (str(self.loop.steps).encode(), *(agent.controller.fingerprint() for agent in agents))
        if self._latest is None or self._latest[0] != prints:
            learned = [learned_by(agent) for agent in agents]
            episodes = list(self._examiner.run(learned))
            rules = [None if isinstance(lesson, str | None) else str(lesson) for lesson in learned]
            self._latest = (
                prints,
                Candidate(self.loop.steps, success_rate(episodes), mean_reward(episodes), rules),
            )
        return self._latest[1]

    def summary(self) -> Best:
        best = self.best()
        return Best(step=best.step, success_rate=best.success_rate, reward=best.reward)

    def best_rules(self) -> Sequence[Learned]:
        texts = self.best().rules
        return [parse_rules(text) if text else learned_by(a) for text, a in zip(texts, self.loop.agents)]

    def remember(self) -> Any:
        return self.kept and vars(self.kept)

    def recall(self, memo: Any) -> None:
        self.kept = memo and Candidate(**memo)


def keeper_for(scenario: Scenario, loop: Loop) -> Keeper | None:
    """There is nothing to keep unless some robot's rules change during the run."""
    controllers = (member.controller for member in scenario.members.values())
    learns = any(c.kind in LEARNERS and not (c.freeze or c.evolving) for c in controllers)
    if not (scenario.keep_best and learns):
        return None
    scenario.refuse(leak for leak in scenario.leaks() if leak[0][0] == "keep_best")
    return Keeper(scenario, scenario.keep_best, loop)
