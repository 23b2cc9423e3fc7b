"""What the workers do for `train`: teach rules in many worlds, and examine them frozen."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, cast

from animat.interfaces.arena.settings import ArenaSettings
from animat.interfaces.metrics import SUCCESSES
from animat.jit.random import Stream
from animat.scenarios.runs.episodes import Episode, Examiner, episode_limit, world_keys
from animat.scenarios.runs.stage import Learned, Stage, learned_by
from animat.scenarios.spec.held_out import HeldOut
from animat.scenarios.spec.loading import for_every_robot, revise
from animat.scenarios.spec.schema import Scenario

Rules = tuple[Learned, ...]  # for each robot

ROAMING_STEPS = 300  # in each world. A robot that has fallen into a loop learns little more there.


class Visit(NamedTuple):
    """So many steps in one world."""

    course: Path | None
    seed: int
    steps: int


@dataclass(frozen=True)
class Exam:
    """Frozen episodes, which stop early once enough of them have gone badly."""

    worlds: HeldOut
    first_seed: int
    keys: Mapping[str, Any] = field(default_factory=dict)
    rules: Rules = ()
    fewest_cells: float = 0.0  # of an episode that went well
    most_failures: int | None = None

    def __call__(self, scenario: Scenario) -> list[Episode]:
        examiner = Examiner(revise(scenario, self.keys), self.worlds, self.first_seed)
        episodes, failures = [], 0
        with closing(examiner.run(self.rules, until_failure=self.most_failures is not None)) as playing:
            for episode in playing:
                episodes.append(episode)
                failures += not went_well(episode, self.fewest_cells)
                if failures == self.most_failures:
                    break
        return episodes


def went_well(episode: Episode, fewest_cells: float) -> bool:
    return episode.success and (episode.cells or 0) >= fewest_cells


class Taught(NamedTuple):
    rules: Rules
    found: bool  # It reached a goal or did a chore at least once.
    episodes: list[Episode]


@dataclass(frozen=True)
class Lesson:
    """One training run, and a first exam of the rules that it ends with."""

    seed: int
    steps: int
    keys: Mapping[str, Any]
    start: Rules
    exam: Exam
    episode_steps: int | None
    further: tuple[Path, ...] = ()  # courses that only revisits go to
    revisits: tuple[Visit, ...] = ()
    share_of_revisits: float = 0.3

    def __call__(self, scenario: Scenario) -> Taught:
        stage, stream = Stage(self._training(scenario), self.start), Stream(self.seed, "lesson")
        with closing(stage.world):
            found = self._teach(stage, stream)
        rules = tuple(learned_by(agent) for agent in stage.agents)
        return Taught(rules, found, replace(self.exam, rules=rules)(scenario))

    def _training(self, scenario: Scenario) -> Scenario:
        scenario = revise(scenario, self.exam.keys)
        pace = {"controller.holland.settle": True, "controller.holland.exploration_steps": None}
        keys = world_keys(scenario, {}, self.episode_steps) | for_every_robot(
            scenario, pace | dict(self.keys)
        )
        keys |= {"seed": self.seed, "steps": self.steps, "planned_steps": self.steps, "expect": []}
        scenario = revise(scenario, keys)
        return _with_courses(scenario, self.further) if self.further else scenario

    def _teach(self, stage: Stage, stream: Stream) -> bool:
        world, referees = stage.world, stage.loop.referees
        if not isinstance(stage.scenario.world, ArenaSettings):  # Such a world draws its own episodes.
            stage.step(self.steps)
            return bool(world.counts[:, SUCCESSES].any())
        courses = [course.file for course in stage.scenario.world.courses]
        own, found = len(courses) - len(self.further), False
        numbers = {course: number for number, course in enumerate(courses)} | {None: 0 if courses else None}
        length = self.episode_steps or episode_limit(stage) or self.steps
        referees[0].final = len(referees) == 1
        # Revisits are short, so their share is one of steps, and not of episodes.
        revisited = 0
        while stage.steps < self.steps:
            again = bool(self.revisits) and revisited < self.share_of_revisits * stage.steps
            if again:
                course, seed, steps = self.revisits[stream.below(len(self.revisits))]
            else:
                course, seed, steps = courses[stream.below(own)] if own else None, _seed_from(stream), length
            # A world with no room for the robots is passed over, by going on in the last.
            stage.next_world(seed, numbers[course])
            for referee in referees:
                referee.limit = steps
            before = stage.steps
            stage.loop.run(min(steps, self.steps - before))
            revisited += again * (stage.steps - before)
            found = found or any(
                world.counts[r.robot, [SUCCESSES] if r.has_goal else r.chores].any() for r in referees
            )
        return found


def _seed_from(stream: Stream) -> int:
    """One that no test or choice uses."""
    return stream.below(10**9) * 10**9 + stream.below(10**9)


def _with_courses(scenario: Scenario, further: Sequence[Path]) -> Scenario:
    """The scenario with more courses after its own. If it has none, its own world is the first."""
    world = cast(ArenaSettings, scenario.world)
    added = cast(ArenaSettings, revise(scenario, {"world.courses": [*map(str, further)]}).world).courses
    own = world.courses or [replace(added[0], name=scenario.name, file=Path(), plan=world, start=None)]
    return scenario.model_copy(update={"world": world.model_copy(update={"courses": (*own, *added)})})
