"""Which worlds `train` teaches in, chooses in and tests in, and for how long, for any scenario."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from animat.cfs.kinds import LEARNERS
from animat.cfs.rulefile import RuleFile
from animat.interfaces.arena.settings import ArenaSettings
from animat.interfaces.episodes import EPISODE_STEPS
from animat.interfaces.metrics import WINDOW
from animat.scenarios.runs.jobs import chores_of, is_paid_to_roam, players
from animat.scenarios.spec.held_out import HeldOut, courses_of
from animat.scenarios.spec.loading import for_every_robot
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.training.drills import MOST_BITS

EXAM_STEPS, FEWEST_WORLDS, MOST_WORLDS = 500_000, 60, 500
SET_ASIDE = 5  # Of ten or more courses, one in this many is kept for the final account.
# No real robot is quite its model, so these figures of a model are varied in lessons, by these factors.
_UNCERTAIN = {"latency": (0.5, 1.5), "grip": (0.8, 1.2)}


class Syllabus:
    def __init__(self, scenario: Scenario, further: Sequence[Path]) -> None:
        self.scenario, self.further, self.in_arena = scenario, tuple(further), scenario.world.kind == "arena"
        members = list(scenario.members.values())
        self.learners = [n for n, member in enumerate(members) if member.controller.learning]
        if not self.learners or any(members[n].controller.evolving for n in self.learners):
            kinds = " or ".join(name for name, kind in LEARNERS.items() if not kind.evolves)
            cause = f"`train` needs a controller that learns as it drives; set controller.kind to {kinds}"
            scenario.refuse([(scenario.key_of(next(iter(scenario.members)), "controller", "kind"), cause)])
        self.has_chores = any(chores_of(scenario, members[n].robot) for n in players(scenario))
        self.roams = self.in_arena and not (scenario.has_goal or self.has_chores)
        self.roams &= all(is_paid_to_roam(members[n].robot) for n in players(scenario))
        # With no goal to end it, an episode is a window long, or two if there is work or a level to mind.
        has_levels = bool(getattr(scenario.world, "levels", ()))
        has_end = scenario.has_goal or not self.in_arena or getattr(scenario.world, "time_limit", None)
        self.episode_steps = None if has_end else WINDOW * (2 if self.has_chores or has_levels else 1)
        # Frozen rules that lose their way stay lost, and only long episodes show how often they do.
        self.exam_steps = EPISODE_STEPS if self.has_chores and not has_end else self.episode_steps
        self.only_roams = self.roams and self.episode_steps == WINDOW
        # One chore is a success, and so is any drive along a line or over a floor. Only pay says how well.
        sweeps = any(getattr(member.robot.reward, "new_ground", 0) > 0 for member in members)
        self.judged_by_pay = self.has_chores or sweeps or (self.roams and not self.only_roams)
        courses = courses_of(scenario.world)
        aside = courses[SET_ASIDE - 1 :: SET_ASIDE] if len(courses) >= 2 * SET_ASIDE else ()
        self.courses = tuple(course for course in courses if course not in aside)
        self.test_courses = aside or courses
        self.keys = self._keys()

    def _keys(self) -> dict[str, Any]:
        """The overrides for teaching and choosing."""
        scenario = self.scenario
        keys: dict[str, Any] = {"keep_best": None, "expect": []}
        # Frozen robots beside one that learns are part of its world. If all are frozen, all are to learn.
        controllers = [member.controller for member in scenario.members.values()]
        if all(controllers[n].freeze for n in self.learners):
            keys |= for_every_robot(scenario, {"controller.freeze": False})
        self.learners = [n for n in self.learners if "controller.freeze" in keys or not controllers[n].freeze]
        if self.courses:
            keys["world.courses"] = [str(course) for course in self.courses]
        if self.in_arena and not scenario.has_goal:  # A start is part of the task only where there is a goal.
            keys |= for_every_robot(scenario, {"robot.start": None})
        return keys

    def lesson_keys(self) -> dict[str, Any]:
        """The overrides for teaching alone."""
        robot, drawn = self.scenario.robot, self.scenario.randomise
        ranges = {
            f"robot.{key}": [value * factor for factor in factors]
            for key, factors in _UNCERTAIN.items()
            if robot.model and not self.scenario.robots and (value := getattr(robot, key))
        }
        return {"randomise": ranges | {key: list(ends) for key, ends in drawn.items()}} if ranges else {}

    def can_drill(self, rules: RuleFile) -> bool:
        """Whether it is one roaming robot with few senses, one effector, and Holland's usual rules."""
        if not (self.only_roams and rules.layout) or self.scenario.robots:
            return False
        controller, layout = self.scenario.controller, rules.layout
        usual = (
            controller.kind == "holland" and controller.holland.pooled and not controller.holland.conditions
        )
        simple = len(layout.outputs) == 1 and bool(layout.outputs[0].commands)
        few = sum(port.width for port in layout.inputs) <= MOST_BITS
        return usual and simple and few and not (controller.holland.memory or rules.options)

    @property
    def step_cost(self) -> float:
        """Roughly the microseconds of a step of the world. The clock would not give the same twice."""
        robots, world = [member.robot for member in self.scenario.members.values()], self.scenario.world
        beams = sum(getattr(detector, "count", 0) for robot in robots for detector in robot.detectors)
        on_map = isinstance(world, ArenaSettings) and world.has("map")
        return 0.6 * len(robots) + beams / 90 + on_map * min(beams, 60) / 20

    @property
    def exam_worlds(self) -> int:
        """Fewer if its episodes are long, and never end early."""
        length = self.exam_steps or getattr(self.scenario.world, "time_limit", None)
        lasts = length and self.in_arena and not self.scenario.has_goal
        return min(max(EXAM_STEPS // length, FEWEST_WORLDS), MOST_WORLDS) if length and lasts else MOST_WORLDS

    def worlds(self, count: int, courses: Sequence[Path] | None = None) -> HeldOut:
        """About so many worlds, on the courses that it trains on unless others are given."""
        courses = self.courses if courses is None else courses
        courses = courses[:: max(1, len(courses) // count)]
        repeats = math.ceil(count / max(1, len(courses)))
        return HeldOut(courses=tuple(courses), repeats=repeats, steps=self.exam_steps)

    def control_keys(self, kind: str) -> dict[str, Any]:
        """The overrides that put a control in the place of each robot that learns."""
        names = list(self.scenario.members)
        keys = (".".join(map(str, self.scenario.key_of(names[n], "controller"))) for n in self.learners)
        return {key: {"kind": kind, "rules": None} for key in keys}
