"""What the workers do for `train`: teach rules in many worlds, and examine them frozen."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from animat.files.errors import InputError
from animat.interfaces.arena.settings import ArenaSettings
from animat.interfaces.episodes import EPISODE_STEPS
from animat.interfaces.metrics import SUCCESSES
from animat.jit.random import Stream
from animat.scenarios.runs.episodes import Episode, Examiner, world_keys
from animat.scenarios.runs.stage import Learned, Stage, learned_by
from animat.scenarios.spec.held_out import HeldOut, courses_of
from animat.scenarios.spec.loading import for_every_robot, revise
from animat.scenarios.spec.schema import Scenario

Rules = tuple[Learned, ...]  # for each robot

FURTHER_STEPS = 200  # The length of an episode on a further course, which begins just before its trouble.
SHARE_OF_REVISITS = 0.3  # of a lesson's steps


class Visit(NamedTuple):
    """So many steps in one world."""

    course: Path | None
    seed: int
    steps: int


@dataclass(frozen=True)
class Exam:
    """Frozen episodes. Given a `bar`, they stop once the rules are unlikely to fail less often than that."""

    worlds: HeldOut
    first_seed: int
    keys: Mapping[str, Any] = field(default_factory=dict)
    rules: Rules = ()
    fewest_cells: float = 0.0  # of an episode that went well
    bar: float | None = None  # a share of the worlds
    slack: float = 0.0  # failures above the bar

    def __call__(self, scenario: Scenario) -> list[Episode]:
        examiner = Examiner(revise(scenario, self.keys), self.worlds, self.first_seed)
        episodes, failures = [], 0
        with closing(examiner.run(self.rules, until_failure=self.bar is not None)) as playing:
            for episode in playing:
                episodes.append(episode)
                failures += not went_well(episode, self.fewest_cells)
                if self.bar is not None and failures > self.slack + self.bar * len(episodes):
                    break
        return episodes


def went_well(episode: Episode, fewest_cells: float) -> bool:
    return episode.success and (episode.cells or 0) >= fewest_cells


class Taught(NamedTuple):
    rules: Rules
    findings: Any  # of the lesson's own kind
    episodes: list[Episode]
    further: list[Episode]  # on the further courses


@dataclass(frozen=True)
class Lesson:
    """One training run, and the exam of the rules that it ends with."""

    seed: int
    steps: int
    keys: Mapping[str, Any]
    start: Rules
    exam: Exam
    episode_steps: int | None
    further: tuple[Path, ...] = ()  # courses that only revisits go to
    revisits: tuple[Visit, ...] = ()

    def __call__(self, scenario: Scenario) -> Taught:
        rules, findings = self.start, None
        if self.steps:
            stage = Stage(self._training(scenario), self.start)
            with closing(stage.world):
                rules, findings = self._teach(stage)
        courses = HeldOut(courses=self.further, repeats=3, steps=FURTHER_STEPS)
        further = Exam(courses, self.exam.first_seed, rules=rules)(scenario) if self.further else []
        return Taught(rules, findings, replace(self.exam, rules=rules)(scenario), further)

    def _training(self, scenario: Scenario) -> Scenario:
        scenario = revise(scenario, self.exam.keys)
        pace = {"controller.holland.settle": True, "controller.holland.exploration_steps": None}
        keys = world_keys(scenario, {}, None) | for_every_robot(scenario, pace | dict(self.keys))
        scenario = revise(
            scenario, keys | {"seed": self.seed, "steps": self.steps, "planned_steps": self.steps}
        )
        return _with_courses(scenario, self.further) if self.further else scenario

    def _teach(self, stage: Stage) -> tuple[Rules, Any]:
        """The rules, and whether they ever reached a goal or did a chore."""
        counts, referees, found = stage.world.counts, stage.loop.referees, False
        for steps in self._worlds(stage):
            for referee in referees:
                referee.limit = steps
            stage.loop.run(min(steps, self.steps - stage.steps))
            found = found or any(
                counts[r.robot, [SUCCESSES] if r.has_goal else r.chores].any() for r in referees
            )
        return tuple(learned_by(agent) for agent in stage.agents), found

    def _worlds(self, stage: Stage) -> Iterator[int]:
        """Put the robots in one world after another until the lesson is over, and give the steps for each."""
        if not isinstance(stage.scenario.world, ArenaSettings):  # Such a world draws its own episodes.
            yield self.steps
            return
        stream, courses = Stream(self.seed, "lesson"), courses_of(stage.scenario.world)
        numbers = {course: number for number, course in enumerate(courses)} | {None: 0 if courses else None}
        own, length = len(courses) - len(self.further), self.episode_steps or EPISODE_STEPS
        stage.loop.referees[0].final = len(stage.agents) == 1
        revisited = 0  # steps
        while (before := stage.steps) < self.steps:
            again = bool(self.revisits) and revisited < SHARE_OF_REVISITS * before
            if again:
                course, seed, steps = self.revisits[stream.below(len(self.revisits))]
            else:
                course, seed, steps = courses[stream.below(own)] if own else None, _seed_from(stream), length
            if not stage.next_world(seed, numbers[course]):
                raise InputError(f"the world of seed {seed} has no room for its scatter, robots or food")
            yield steps
            revisited += again * (stage.steps - before)


def _seed_from(stream: Stream) -> int:
    """One that no test or choice uses."""
    return stream.below(10**9) * 10**9 + stream.below(10**9)


def _with_courses(scenario: Scenario, further: Sequence[Path]) -> Scenario:
    """The scenario with more courses after its own. If it has none, its own world is the first."""
    world = cast(ArenaSettings, scenario.world)
    added = cast(ArenaSettings, revise(scenario, {"world.courses": [*map(str, further)]}).world).courses
    own = world.courses or [replace(added[0], name=scenario.name, file=Path(), plan=world, start=None)]
    return scenario.model_copy(update={"world": world.model_copy(update={"courses": (*own, *added)})})
