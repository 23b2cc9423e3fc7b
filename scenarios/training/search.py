"""Several starts, judged frozen by their outcomes, and more lessons for the best while they help."""

import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from animat.cfs.rulefile import RuleFile
from animat.files.errors import InputError
from animat.interfaces.arena.tasks.reward import ArenaRewardSettings
from animat.interfaces.metrics import WINDOW
from animat.jit.random import Stream
from animat.scenarios.runs.episodes import CHOICE_SEEDS, Episode
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.training.drills import Drill, pooled
from animat.scenarios.training.lessons import FURTHER_STEPS, Exam, Lesson, Rules, Taught, Visit, went_well
from animat.scenarios.training.syllabus import Syllabus
from animat.scenarios.workers.dispatch import Crash, Workers

Answer = TypeVar("Answer")

# Work is reckoned from steps, in what would be microseconds on one core of a desktop.
BUDGET = 36e6  # No round begins that would end past this,
BUDGET_IN_RUNS = 16  # or past the work of so many of the scenario's own runs, if that is more.
LEARNING_COST, FROZEN_COST = 3.0, 1.3  # what the rules add to the work of a step
LESSON_COST = 0.3e6  # of building its worlds, and of saving and loading its rules
DRILL_WORK = 2.5e6

STOPGAP_STEPS = 20_000
SHORTEST_LESSON = 80_000  # steps
ROAMING_STEPS = 300  # in each world. A robot that has fallen into a loop learns little more there.
REFLEX_WORLDS = 100
GOOD_GROUND = 0.4  # A roaming episode went well if it covered this share of the reflex's median.
FLAWLESS = 0.006  # Rules that fail in no more than this share of worlds end the search.
PATIENCE = 3  # rounds that bring no better rules
MOST_REVISITS = 40
# Which settings of Holland's system learn best differs from robot to robot, so fresh starts take turns.
VARIANTS: tuple[dict[str, float], ...] = ({}, {"discount": 0.98}, {"exploration": 0.3}, {"trace": 0.9})
# A robot with a target learns best with a short horizon. It may dither before an obstacle, which it would
# get over while learning, but never once frozen. So these starts also fine a reversal this share of a crash.
SEEKING: tuple[dict[str, float], ...] = (
    {"trace": 0.3},
    {"trace": 0.3, "discount": 0.9},
    {},
    {"breeding": 0.05},
)
DITHERING_FINE = 0.3


@dataclass(frozen=True, eq=False)
class Pupil:
    """A set of rules, how it was taught, and how it did frozen."""

    lesson: Lesson
    taught: Taught

    @property
    def failures(self) -> list[Episode]:
        return [e for e in self.taught.episodes if not went_well(e, self.lesson.exam.fewest_cells)]

    @property
    def failure_rate(self) -> float:
        return len(self.failures) / len(self.taught.episodes)

    @property
    def flawless(self) -> bool:
        return self.failure_rate <= FLAWLESS and all(episode.success for episode in self.taught.further)


class Search:
    """Its course follows from the scenario and its seed alone, however many workers there are."""

    def __init__(
        self, syllabus: Syllabus, workers: Workers, give_up: Callable[[], bool], progress: Callable[[], None]
    ) -> None:
        self.syllabus, self.scenario, self.workers = syllabus, syllabus.scenario, workers
        self.give_up, self.progress = give_up, progress
        self.stream = Stream(self.scenario.seed, "train")
        self.length = max(self.scenario.steps, SHORTEST_LESSON * syllabus.in_arena)
        self.budget = max(BUDGET, BUDGET_IN_RUNS * self.scenario.steps * (syllabus.step_cost + LEARNING_COST))
        self.given = tuple(member.controller.starting_rules() for member in self.scenario.members.values())
        self.has_given = all(self.given[robot] for robot in syllabus.learners)
        self.pupils: list[Pupil] = []
        self.stopgap: Pupil | None = None
        self.control, self.fewest_cells = "random", 0.0
        self._starts = 0
        self._next_seed = CHOICE_SEEDS + self.stream.below(10**9) * 10**8

    def run(self) -> str:
        """Search, and say why it ended, unless it was told to give up."""
        self._prepare()
        lessons, idle_rounds, by_pay = self._first_lessons(), 0, self.syllabus.judged_by_pay
        while True:
            before, spent = self.best, self.work
            self._teach(lessons)
            if self.give_up() or not (best := self.best):
                return ""
            helped = not before or self.score(best) > self.score(before) + 0.02 * by_pay
            idle_rounds = 0 if helped else idle_rounds + 1
            if any(map(self._is_enough, self.pupils)) or (best.flawless and not (helped and by_pay)):
                return "the rules hardly ever failed"
            if idle_rounds >= PATIENCE - by_pay:
                return "more training did not help"
            lessons = self._drills(best) or self._next_lessons(best, idle_rounds)
            if self.work + min(self.work - spent, self.budget / 4) > self.budget:
                return "its budget of work was spent"

    def _is_enough(self, pupil: Pupil) -> bool:
        """Success says little of how much work rules do, or of how short their way through a maze is."""
        return pupil.flawless and self.syllabus.in_arena and not self.syllabus.judged_by_pay

    # What has been done

    @property
    def runs(self) -> int:
        return sum(pupil.lesson.steps > 0 for pupil in self.pupils)

    @property
    def steps(self) -> int:
        return sum(pupil.lesson.steps + _examined(pupil) for pupil in self.pupils)

    @property
    def work(self) -> float:
        learning = sum(pupil.lesson.steps for pupil in self.pupils if not isinstance(pupil.lesson, Drill))
        frozen = sum(map(_examined, self.pupils))
        of_rules = learning * LEARNING_COST + frozen * FROZEN_COST + len(self.pupils) * LESSON_COST
        return self.steps * self.syllabus.step_cost + of_rules

    @property
    def found(self) -> bool:
        """Whether any run reached a goal or did a chore."""
        return any(pupil.taught.findings for pupil in (*self.pupils, self.stopgap) if pupil)

    def standing(self) -> str:
        if not (best := self.best):
            return "Starting"
        share, worlds = 1 - best.failure_rate, len(best.taught.episodes)
        return f"After run {self.runs}, the best rules did well in {share:.1%} of {worlds} worlds"

    # Judging

    @property
    def best(self) -> Pupil | None:
        scale = self._scale()
        return max(self.pupils, key=lambda pupil: self.score(pupil, scale), default=None)

    def score(self, pupil: Pupil, scale: float | None = None) -> float:
        """The share of worlds that went well, less what luck could explain.

        The reward settles near ties. Where success says too little, it counts fully.
        """
        count = len(pupil.taught.episodes)
        share = 1 - (len(pupil.failures) + 1) / (count + 2)
        sure = share - math.sqrt(share * (1 - share) / count)
        further = statistics.fmean([episode.success for episode in pupil.taught.further] or [0])
        weight = 1.0 if self.syllabus.judged_by_pay else 0.01
        return sure + 0.1 * further + weight * max(self._pay(pupil) / (scale or self._scale()), -2)

    def _scale(self) -> float:
        return abs(max(map(self._pay, self.pupils), default=0)) or 1.0

    def _pay(self, pupil: Pupil) -> float:
        """The reward for a step or, where it may be a success just to last, for an episode."""
        by_step, episodes = self.scenario.world.kind in ("arena", "maze"), pupil.taught.episodes
        spans = sum(episode.steps if by_step else 1 for episode in episodes)
        return math.fsum(episode.counts["reward"] for episode in episodes) / spans

    def _exam(self, worlds: int) -> Exam:
        """In worlds that no rules have met, so that going back to a failed one never raises a score."""
        held_out = self.syllabus.worlds(worlds)
        first, self._next_seed = self._next_seed, self._next_seed + held_out.each
        exam = Exam(held_out, first, self.syllabus.keys, fewest_cells=self.fewest_cells)
        if held_out.courses or not self.syllabus.in_arena:
            return exam
        bar = best.failure_rate if (best := self.best) else 0.01
        return replace(exam, bar=bar, slack=3 + 40 * bar if best else 5)

    def _prepare(self) -> None:
        """Make rules to give if stopped early, and see how much ground the reflex covers, if it can."""
        exam = replace(self._exam(REFLEX_WORLDS if self.syllabus.roams else 1), bar=None)
        keys = {**exam.keys, **self.syllabus.control_keys("reflex")}
        reflex = replace(exam, keys=keys, rules=self.rules_for(None))
        steps = 0 if self.has_given else min(self.length, STOPGAP_STEPS)
        stopgap = replace(self._lesson(steps, {}, self.given), exam=self._exam(1))
        tasks: list[Callable[[Scenario], Any]] = [stopgap, reflex]
        for number, answer in self.workers.run(tasks, self.give_up):
            if number == 0:
                self.stopgap = Pupil(stopgap, checked(answer))
            elif not isinstance(answer, Crash):
                median = statistics.median(episode.cells or 0 for episode in answer)
                self.control, self.fewest_cells = "reflex", GOOD_GROUND * median * self.syllabus.roams

    # Teaching

    def rules_for(self, learned: Rules | None) -> Rules:
        """What each robot starts with: for those that learn, these rules or none."""
        taught = learned or [None] * len(self.given)
        return tuple(taught[n] if n in self.syllabus.learners else own for n, own in enumerate(self.given))

    def _first_lessons(self) -> list[Lesson]:
        """Rules that the scenario starts with compete as they are, so it never gives back worse."""
        fresh = [self._fresh(self.length) for _ in range(4)]
        if not self.has_given:
            return fresh
        return [self._lesson(0, {}, self.given), self._lesson(self.length, {}, self.given), *fresh[:2]]

    def _next_lessons(self, best: Pupil, idle_rounds: int) -> list[Lesson]:
        """Two that go on from the best rules, and two longer starts, of which one has their settings."""
        failures, keys, rules = best.failures[-MOST_REVISITS:], best.lesson.keys, best.taught.rules
        revisits = [Visit(episode.course, episode.seed, episode.steps + 20) for episode in failures]
        longer = self.length * (2 + min(idle_rounds, 2))
        remembering = {"memory": True} if best.failure_rate > 0.1 and not self.syllabus.only_roams else {}
        return [
            self._lesson(self.length, keys, rules, revisits),
            self._lesson(self.length, self._steered(keys, failures), rules, revisits),
            self._lesson(longer, keys),
            self._fresh(longer, remembering),
        ]

    def _steered(self, keys: Mapping[str, Any], failures: Sequence[Episode]) -> Mapping[str, Any]:
        """Fine collisions more if they are what goes wrong, and otherwise less."""
        key, pay = "robot.reward.collision", self.scenario.robot.reward
        crashes = sum(episode.outcome == "collision" for episode in failures)
        fine = keys.get(key, getattr(pay, "collision", 0)) * (2.5 if 2 * crashes > len(failures) else 0.5)
        return {**keys, key: fine} if fine and failures and not self.scenario.robots else keys

    def _drills(self, best: Pupil) -> list[Lesson]:
        """Drills of the best rules, if the robot suits them. They go on from what earlier drills found."""
        earlier = [pupil.lesson for pupil in self.pupils if isinstance(pupil.lesson, Drill)]
        rules = earlier[0].start if earlier else best.taught.rules
        suited = isinstance(rules[0], RuleFile) and self.syllabus.can_drill(rules[0])
        if not suited or best.failure_rate > 0.7:
            return []
        latest = [pupil.taught.findings for pupil in self.pupils[-2:]]
        evidence = pooled(earlier[-1].evidence, latest) if earlier else {}
        steps = int(DRILL_WORK / self.syllabus.step_cost)
        lessons = (
            replace(self._lesson(steps, {"controller.freeze": True}, rules), episode_steps=WINDOW)
            for _ in range(2)
        )
        return [Drill(**vars(lesson), evidence=evidence) for lesson in lessons]

    def _fresh(self, steps: int, more: Mapping[str, Any] | None = None) -> Lesson:
        """A new start. It changes no setting of the learner's that the user gave."""
        variants = SEEKING if self.syllabus.in_arena and not self.syllabus.roams else VARIANTS
        variant, pay, self._starts = variants[self._starts % 4], self.scenario.robot.reward, self._starts + 1
        holland = {**variant, **(more or {})} | ({"breeding": 0.05} if self.syllabus.only_roams else {})
        given = {key for m in self.scenario.members.values() for key in m.controller.holland.model_fields_set}
        keys = {f"controller.holland.{key}": value for key, value in holland.items() if key not in given}
        if (
            variants is SEEKING
            and variant
            and isinstance(pay, ArenaRewardSettings)
            and not self.scenario.robots
        ):
            keys["robot.reward.reversal"] = min(pay.reversal, DITHERING_FINE * pay.collision)
        return self._lesson(steps, keys)

    def _lesson(
        self, steps: int, keys: Mapping[str, Any], start: Rules | None = None, revisits: Sequence[Visit] = ()
    ) -> Lesson:
        syllabus, seed = self.syllabus, self.stream.below(2**31 - 1)
        further = [Visit(course, seed + n, FURTHER_STEPS) for course in syllabus.further for n in range(3)]
        return Lesson(
            seed=seed,
            steps=steps,
            keys={**syllabus.lesson_keys(), **keys},
            start=self.rules_for(start),
            exam=self._exam(syllabus.exam_worlds),
            episode_steps=ROAMING_STEPS if syllabus.only_roams else syllabus.episode_steps,
            further=syllabus.further,
            revisits=(*further, *revisits),
        )

    def _teach(self, lessons: Sequence[Lesson]) -> None:
        """All of a round meet the same worlds. They count in order, up to the first flawless one."""
        lessons = [replace(lesson, exam=lessons[0].exam) for lesson in lessons]
        earlier, done = self.pupils, dict[int, Pupil]()
        for number, taught in self.workers.run(lessons, self.give_up):
            done[number] = Pupil(lessons[number], checked(taught))
            if not lessons[0].steps and 0 not in done:  # No rules may win before the given ones are judged.
                continue
            self.pupils = earlier + [done[number] for number in sorted(done)]
            self.progress()
            first = min((number for number in done if self._is_enough(done[number])), default=None)
            if first is not None and done.keys() >= set(range(first)):
                del self.pupils[len(earlier) + first + 1 :]
                return


def _examined(pupil: Pupil) -> int:
    """The steps of its exam."""
    return sum(episode.steps for episode in pupil.taught.episodes)


def checked(answer: Answer | Crash) -> Answer:
    if isinstance(answer, Crash):
        raise InputError(answer.cause if answer.bad_input else f"a run crashed: {answer.cause}")
    return answer
