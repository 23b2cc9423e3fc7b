"""Several starts, judged frozen by their outcomes, and more lessons for the best while they help."""

import math
import statistics
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from animat.files.errors import InputError
from animat.jit.random import Stream
from animat.scenarios.runs.episodes import CHOICE_SEEDS, Episode
from animat.scenarios.spec.held_out import HeldOut
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.training.lessons import ROAMING_STEPS, Exam, Lesson, Rules, Visit, went_well
from animat.scenarios.training.syllabus import FURTHER_STEPS, Syllabus
from animat.scenarios.workers.dispatch import Crash, Workers

Answer = TypeVar("Answer")

SHORTEST_LESSON = 60_000  # steps
BUDGET = 5_000_000  # steps of teaching and judging, after which no round begins
BUDGET_IN_RUNS = 12  # or this many times the scenario's own steps, if that is more
FIRST_EXAM, SECOND_EXAM = 60, 440  # worlds, unless this many go badly first:
FIRST_FAILURES, SECOND_FAILURES = 8, 40
FLAWLESS = 0.005  # Rules that fail in no more than this share of worlds end the search.
GOOD_GROUND = 0.45  # A roaming episode went well if it covered this share of the reflex's median.
PROGRESS = 0.002  # A round helps if it raises the best score by this.
PATIENCE = 3  # rounds that do not help
MOST_REVISITS = 40


@dataclass(eq=False)
class Pupil:
    """A set of rules, how it was taught, and every frozen episode that it has had."""

    rules: Rules
    keys: Mapping[str, Any]
    steps: int  # of its last lesson
    episodes: list[Episode]
    further: list[Episode] = field(default_factory=list)  # on the further courses
    examined: bool = False  # It has had the second exam.


class Search:
    """Its course follows from the scenario and its seed alone, however many workers there are."""

    def __init__(
        self, syllabus: Syllabus, workers: Workers, give_up: Callable[[], bool], progress: Callable[[], None]
    ) -> None:
        self.syllabus, self.scenario, self.workers = syllabus, syllabus.scenario, workers
        self.give_up, self.progress = give_up, progress
        self.stream = Stream(self.scenario.seed, "train")
        self.first_length = max(self.scenario.steps, SHORTEST_LESSON * syllabus.in_arena)
        self.budget = max(BUDGET, BUDGET_IN_RUNS * self.scenario.steps)
        self.given = tuple(member.controller.starting_rules() for member in self.scenario.members.values())
        self.pupils: list[Pupil] = []
        self.steps = self.runs = 0
        self.found = False  # Some run reached a goal or did a chore.
        self.control, self.fewest_cells = "random", 0.0
        self._next_seed = CHOICE_SEEDS + self.stream.below(10**9) * 10**8

    def run(self) -> str:
        """Search, and say why it ended, unless it was told to give up."""
        self._meet_control()
        self._admit_given()
        lessons, idle_rounds = self._first_lessons(), 0
        while not self.give_up():
            before = self.best
            self._teach(lessons)
            self._examine_finalists()
            best = self.best
            if self.give_up() or not best:
                break
            gain = self.score(best) - self.score(before) if before else math.inf
            idle_rounds = 0 if gain > PROGRESS * (1 + 9 * self.syllabus.has_chores) else idle_rounds + 1
            if self._is_flawless(best) and (idle_rounds or not self.syllabus.has_chores):
                return "the rules hardly ever failed"
            if idle_rounds >= PATIENCE - self.syllabus.has_chores:
                return "more training did not help"
            if self.steps >= self.budget:
                return "its budget of steps was spent"
            lessons = self._next_lessons(best, idle_rounds)
        return ""

    # Judging

    @property
    def best(self) -> Pupil | None:
        """A first exam is short and may have been lucky, so it counts only until there has been a second."""
        return max(self.pupils, key=lambda pupil: (pupil.examined, self.score(pupil)), default=None)

    def failures(self, pupil: Pupil) -> list[Episode]:
        return [episode for episode in pupil.episodes if not went_well(episode, self.fewest_cells)]

    def score(self, pupil: Pupil) -> float:
        """The share of worlds that went well. The reward settles near ties, or counts fully for chores."""
        share = 1 - (len(self.failures(pupil)) + 0.5) / (len(pupil.episodes) + 1)
        further = statistics.fmean([episode.success for episode in pupil.further] or [0])
        scale = abs(max(map(self._pay, self.pupils))) or 1.0
        weight = 1.0 if self.syllabus.has_chores else 0.02
        return share + 0.1 * further + weight * max(self._pay(pupil) / scale, -2)

    def _pay(self, pupil: Pupil) -> float:
        """The reward for a step or, where it is a success just to last, for an episode."""
        by_step = self.syllabus.in_arena or self.scenario.world.kind == "maze"
        spans = sum(episode.steps if by_step else 1 for episode in pupil.episodes)
        return math.fsum(episode.counts["reward"] for episode in pupil.episodes) / spans

    def standing(self) -> str:
        if not (best := self.best):
            return "starting"
        share = 1 - len(self.failures(best)) / len(best.episodes)
        return f"After run {self.runs}, the best rules did well in {share:.0%} of {len(best.episodes)} worlds"

    def _is_flawless(self, pupil: Pupil) -> bool:
        passes = all(episode.success for episode in pupil.further)
        return passes and len(self.failures(pupil)) <= FLAWLESS * len(pupil.episodes)

    def _exam(self, worlds: int, failures: int) -> Exam:
        """In worlds that no rules have met, so that going back to a failed one never raises a score."""
        if self.syllabus.has_chores:  # Episodes are long, and the reward of each says much.
            worlds //= 4
        held_out = self.syllabus.worlds(worlds)
        first, self._next_seed = self._next_seed, self._next_seed + held_out.each
        most = failures if self.syllabus.roams and not held_out.courses else None
        return Exam(held_out, first, self.syllabus.keys, fewest_cells=self.fewest_cells, most_failures=most)

    def _meet_control(self) -> None:
        """The reflex, if it can drive this robot, shows how much ground a good driver covers."""
        exam = replace(self._exam(FIRST_EXAM, 0), most_failures=None, rules=self.rules_for(None))
        exam = replace(exam, keys={**exam.keys, **self.syllabus.control_keys("reflex")})
        for _, episodes in self.workers.run([exam], self.give_up):
            if not isinstance(episodes, Crash):
                self.control = "reflex"
                median = statistics.median(episode.cells or 0 for episode in episodes)
                self.fewest_cells = GOOD_GROUND * median * self.syllabus.roams

    def _admit_given(self) -> None:
        """Rules that the scenario starts with compete, so that training never gives back worse."""
        if all(self.given[robot] for robot in self.syllabus.learners):
            exam = replace(self._exam(FIRST_EXAM, FIRST_FAILURES), rules=self.given)
            for _, episodes in self._do([exam]):
                self.pupils.append(Pupil(self.given, {}, self.first_length, episodes))

    def _examine_finalists(self) -> None:
        """The two most promising have a longer exam, in halves that can run side by side."""
        best = self.best
        bar = self.score(best) - 0.05 if best else 0.0
        hopeful = [pupil for pupil in self.pupils if not pupil.examined and self.score(pupil) >= bar]
        finalists = sorted(hopeful, key=self.score, reverse=True)[:2]
        halves = [self._exam(SECOND_EXAM // 2, SECOND_FAILURES // 2) for _ in range(2)]
        if further := self.syllabus.further:
            halves.append(Exam(HeldOut(courses=further, repeats=3, steps=FURTHER_STEPS), CHOICE_SEEDS))
        for pupil in finalists:
            answers = dict(self._do([replace(exam, rules=pupil.rules) for exam in halves]))
            if len(answers) < len(halves):
                return
            pupil.episodes, pupil.further = pupil.episodes + answers[0] + answers[1], answers.get(2, [])
            pupil.examined = True
            self.steps += sum(episode.steps for episodes in answers.values() for episode in episodes)
            if self._is_flawless(pupil) and not self.syllabus.has_chores:
                break
        self.pupils = [pupil for pupil in self.pupils if pupil.examined]

    # Teaching

    def rules_for(self, learned: Rules | None) -> Rules:
        """What each robot starts with: for those that learn, these rules or none."""
        taught = learned or [None] * len(self.given)
        return tuple(taught[n] if n in self.syllabus.learners else own for n, own in enumerate(self.given))

    def _first_lessons(self) -> list[Lesson]:
        starts = [self.given if any(self.given) else None, None, None, None]
        return [self._lesson(self.first_length, {}, start) for start in starts]

    def _next_lessons(self, best: Pupil, idle_rounds: int) -> list[Lesson]:
        failures = self.failures(best)[-MOST_REVISITS:]
        revisits = [Visit(e.course, e.seed, e.steps + 20) for e in failures if e.outcome == "collision"]
        revisits += [Visit(e.course, e.seed, e.steps) for e in failures if e.outcome != "collision"]
        steered = self._steered(best, failures)
        longer = self.first_length * 2 ** min(idle_rounds + 1, 2)
        return [
            self._lesson(
                longer, {**best.keys, "controller.holland.memory": True} if idle_rounds else best.keys
            ),
            self._lesson(longer, steered),
            self._lesson(self.first_length, best.keys, best.rules, revisits),
            self._lesson(self.first_length, steered, best.rules, revisits),
        ]

    def _steered(self, best: Pupil, failures: Sequence[Episode]) -> dict[str, Any]:
        """Fine collisions more if they are what goes wrong, and otherwise less."""
        pay = next(iter(self.scenario.members.values())).robot.reward
        if not (fine := best.keys.get("robot.reward.collision", getattr(pay, "collision", 0))):
            return dict(best.keys)
        crashes = sum(episode.outcome == "collision" for episode in failures)
        return {**best.keys, "robot.reward.collision": fine * (2.5 if 2 * crashes > len(failures) else 0.5)}

    def _lesson(
        self, steps: int, keys: Mapping[str, Any], start: Rules | None = None, revisits: Sequence[Visit] = ()
    ) -> Lesson:
        syllabus, seed = self.syllabus, self.stream.below(2**31 - 1)
        further = [Visit(course, seed, FURTHER_STEPS) for course in syllabus.further]
        length = ROAMING_STEPS if syllabus.roams and syllabus.episode_steps else syllabus.episode_steps
        exam = self._exam(FIRST_EXAM, FIRST_FAILURES)
        return Lesson(
            seed, steps, keys, self.rules_for(start), exam, length, syllabus.further, (*further, *revisits)
        )

    def _teach(self, lessons: Sequence[Lesson]) -> None:
        """All of a round meet the same worlds. They are listed in their order, not as they finish."""
        lessons = [replace(lesson, exam=lessons[0].exam) for lesson in lessons]
        earlier, pupils = self.pupils, {}
        for number, taught in self._do(lessons):
            lesson = lessons[number]
            pupils[number] = Pupil(taught.rules, lesson.keys, lesson.steps, taught.episodes)
            self.pupils = earlier + [pupils[number] for number in sorted(pupils)]
            self.steps += lesson.steps + sum(episode.steps for episode in taught.episodes)
            self.runs, self.found = self.runs + 1, self.found or taught.found

    def _do(self, tasks: Sequence[Callable[[Scenario], Answer]]) -> Iterator[tuple[int, Answer]]:
        for number, answer in self.workers.run(tasks, self.give_up):
            yield number, checked(answer)
            self.progress()


def checked(answer: Answer | Crash) -> Answer:
    if isinstance(answer, Crash):
        raise InputError(answer.cause if answer.bad_input else f"a run crashed: {answer.cause}")
    return answer
