"""Training that keeps its best rules so far, since a learner's last rules need not be its best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from animat.cfs.kinds import LEARNERS
from animat.cfs.rulefile import RuleFile, parse_rules
from animat.interfaces.loop import Loop
from animat.scenarios.runs.episodes import CHOICE_SEEDS, Examiner, mean_reward, success_rate
from animat.scenarios.runs.result import Best
from animat.scenarios.runs.stage import Learned, learned_by
from animat.scenarios.spec.held_out import KeepBest
from animat.scenarios.spec.schema import Scenario


@dataclass(frozen=True)
class Candidate:
    """Every robot's rules at one step, and how they did on the worlds set aside."""

    step: int
    rules: list[str | None]  # the text of each learner's rule file
    success_rate: float = 0.0
    reward: float = 0.0  # of the mean episode


class Keeper:
    """It only reads the run, which goes just as it would without it."""

    def __init__(self, scenario: Scenario, settings: KeepBest, loop: Loop) -> None:
        self.scenario, self.settings, self.loop = scenario, settings, loop
        self.examiner = Examiner(scenario, settings, CHOICE_SEEDS)
        self.kept: Candidate | None = None
        # Rules that have yet to be judged: those that the run began with, and any that Ctrl-C came between.
        given = any(member.controller.rules for member in scenario.members.values())
        self.waiting = [self._present()] if given else []
        self._latest: Candidate | None = None

    def next_step(self, now: int) -> int:
        return now - now % self.settings.every + self.settings.every

    def observe(self, _: int, last: int) -> None:
        if last % self.settings.every == 0:
            self.waiting.append(self._present())
            self._catch_up()

    def _catch_up(self) -> None:
        while self.waiting and (judged := self._judged(self.waiting[0])):
            self.kept = self._better(judged)
            del self.waiting[0]

    def best(self) -> Candidate | None:
        """The present rules compete too, but are not kept, so that a run can be resumed."""
        self._catch_up()
        judged = self._judged(self._present())
        return self._better(judged) if judged else self.kept

    def _better(self, candidate: Candidate) -> Candidate:
        """The later rules win a tie."""
        by = self.settings.by or ("success_rate" if self.examiner.has_goal else "reward")
        return max(candidate, self.kept or candidate, key=lambda rules: (getattr(rules, by), rules.reward))

    def _present(self) -> Candidate:
        rules = (agent.controller.rules() for agent in self.loop.agents)
        return Candidate(self.loop.steps, [str(own) if isinstance(own, RuleFile) else None for own in rules])

    def _judged(self, candidate: Candidate) -> Candidate | None:
        """The candidate with its figures, or None if the judging was interrupted."""
        latest = self._latest
        if latest and (latest.step, latest.rules) == (candidate.step, candidate.rules):
            return latest
        interrupted = self.examiner.interrupt.is_set
        episodes = [] if interrupted() else list(self.examiner.run(self._learned(candidate)))
        if interrupted():
            return None
        self._latest = replace(candidate, success_rate=success_rate(episodes), reward=mean_reward(episodes))
        return self._latest

    def _learned(self, candidate: Candidate) -> list[Learned]:
        robots = zip(candidate.rules, self.loop.agents)
        return [parse_rules(text) if text else learned_by(agent) for text, agent in robots]

    def summary(self) -> Best | None:
        best = self.best()
        return Best(step=best.step, success_rate=best.success_rate, reward=best.reward) if best else None

    def best_rules(self) -> Sequence[Learned]:
        """If none could be judged, rules that the run was given are safer than any that it has made."""
        given = (candidate for candidate in self.waiting if candidate.step == 0)
        return self._learned(self.best() or next(given, None) or self._present())

    def remember(self) -> Any:
        return (vars(self.kept) if self.kept else {}) | {"waiting": [vars(each) for each in self.waiting]}

    def recall(self, memo: Any) -> None:
        kept = dict(memo or {})
        self.waiting = [Candidate(**each) for each in kept.pop("waiting", ())]
        self.kept = Candidate(**kept) if kept else None


def keeper_for(scenario: Scenario, loop: Loop) -> Keeper | None:
    """There is nothing to keep unless some robot's rules change during the run."""
    controllers = (member.controller for member in scenario.members.values())
    learns = any(c.kind in LEARNERS and not (c.freeze or c.evolving) for c in controllers)
    if not (scenario.keep_best and learns):
        return None
    scenario.refuse(leak for leak in scenario.leaks() if leak[0][0] == "keep_best")
    return Keeper(scenario, scenario.keep_best, loop)
