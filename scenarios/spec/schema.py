"""The scenario: every part's settings under one roof."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import AfterValidator, PrivateAttr, model_validator

from animat.files.documents import Key
from animat.files.settings import OneOf, Settings, Violation, refusal, report, setting
from animat.interfaces import catalogue  # noqa: F401  (registers the built-in kinds)
from animat.interfaces.metrics import Metric
from animat.interfaces.plugins.registry import plugin_metrics
from animat.interfaces.robot import MAX_ROBOTS
from animat.interfaces.world import WorldSettings
from animat.scenarios.spec import edits, errand_events  # noqa: F401  (registers more events)
from animat.scenarios.spec.controllers import ControllerSettings
from animat.scenarios.spec.events import MAX_STEPS, Event
from animat.scenarios.spec.expectations import Expectation
from animat.scenarios.spec.held_out import KeepBest, courses_of, leaks
from animat.scenarios.spec.implied import SOLE_ROBOT
from animat.scenarios.spec.members import FittedRobot, Member
from animat.scenarios.spec.names import added_metrics, metrics_of, world_metrics
from animat.scenarios.spec.overlay import Typed
from animat.scenarios.spec.randomise import Ranges, mistakes_in
from animat.scenarios.spec.seeds import MAX_SEED, Seeds
from animat.scenarios.spec.tour import MAX_STOPS, TourStop


def _has_one_trigger(event: Event) -> Event:
    if (event.at is None and event.every is None) == (event.when is None):
        raise ValueError("needs either 'at' or 'every' (or both), or else 'when'")
    return event


class Scenario(Settings):
    """A world, its robots, what happens to them and what is expected. Make one with `load`."""

    name: str = setting("scenario", "What results call it. Left out: the file's name.")
    description: str = setting("", "What it shows, in a sentence.")
    seed: int = setting(0, "Seed of a single run.", ge=0, le=MAX_SEED)
    steps: int = setting(20_000, "Length of a run.", "steps", ge=1, le=MAX_STEPS)
    planned_steps: int = setting(
        20_000,
        "The length of run that a learner paces itself for. Left out: `steps` as the file has it, "
        "since `--steps` only says where to stop.",
        "steps",
        ge=1,
        le=MAX_STEPS,
    )
    dt: float = setting(0.1, "Length of a step.", "s", gt=0, le=3600)
    world: OneOf[WorldSettings] = setting(..., "The world. Left out: an empty 6 m room.")
    robot: FittedRobot = setting(..., "The robot.")
    controller: ControllerSettings = setting(..., "What steers it.")
    robots: dict[str, Member] = setting({}, "Several robots, by name.", max_length=MAX_ROBOTS)
    randomise: Ranges = setting(
        {},
        "Dotted keys such as `robot.latency`, each with the least and greatest value to draw for an episode.",
        max_length=10_000,
    )
    events: tuple[Annotated[OneOf[Event], AfterValidator(_has_one_trigger)], ...] = setting(
        (), "What happens during the run.", max_length=10_000
    )
    keep_best: KeepBest | None = setting(
        None, "Keep the best rules so far, which are then those that are saved."
    )
    seeds: Seeds | None = setting(None, "What `animat test` runs, such as `0..19`. Left out: `seed`.")
    expect: tuple[Expectation, ...] = setting((), "What `animat test` checks.", max_length=1000)
    tour: tuple[TourStop, ...] = setting(
        (), "Where the window stops, and what to notice there.", max_length=MAX_STOPS
    )
    slow: bool = setting(
        False, "Leave it out when a folder or the library is tested, unless `--slow` is given."
    )

    _typed: Typed = PrivateAttr()  # as the user wrote it, before the world's defaults
    _resolved: Typed = PrivateAttr()
    _overrides: dict[str, Any] = PrivateAttr()
    _sources: tuple[Path, ...] = PrivateAttr(())

    @model_validator(mode="after")
    def _names_suit_files(self) -> Self:
        cause = "a robot's name is up to 40 letters, digits, '-' and '_', since files are named after it"
        bad = [
            name
            for name in self.robots
            if not name.replace("-", "a").replace("_", "a").isalnum() or len(name) > 40
        ]
        if bad:
            raise refusal((("robots", name), cause) for name in bad)
        return self

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if self.randomise and self.world.kind != "arena":
            raise refusal([(("randomise",), "applies only in an arena")])
        robots = {name: member.robot for name, member in self.members.items()}
        if violations := list(mistakes_in(self.randomise, robots)):
            raise refusal(violations)
        return self

    def leaks(self) -> list[Violation]:
        """Where worlds that should be unseen are not. Those that choose the best rules have been seen too."""
        seen, found = {"world.courses": courses_of(self.world)}, list[Violation]()
        if self.keep_best:
            found += leaks(("keep_best",), self.keep_best, seen)
            seen["keep_best.courses"] = self.keep_best.courses
        for number, expectation in enumerate(self.expect):
            found += (
                leaks(("expect", number, "held_out"), expectation.held_out, seen)
                if expectation.held_out
                else ()
            )
        return found

    def __repr_args__(self) -> list[tuple[str, object]]:
        return [("name", self.name), ("seed", self.seed), ("steps", self.steps), ("world", self.world.kind)]

    @property
    def members(self) -> dict[str, Member]:
        """Every robot by name, whether or not there are several."""
        return self.robots or {
            SOLE_ROBOT: Member.model_construct(robot=self.robot, controller=self.controller)
        }

    @property
    def all_seeds(self) -> tuple[int, ...]:
        """What a test or a sweep runs."""
        return self.seeds or (self.seed,)

    @property
    def metrics(self) -> dict[str, Metric]:
        return metrics_of(self.world, self.added_metrics)

    @property
    def world_metrics(self) -> tuple[Metric, ...]:
        """What every robot reports, whatever its controller."""
        return world_metrics(self.world, self.added_metrics)

    @property
    def added_metrics(self) -> tuple[Metric, ...]:
        """Those of its plug-ins, and for robots' own goals."""
        robots = [member.robot for member in self.members.values()]
        modules = (module for r in robots for module in (*r.detectors, *r.effectors, r.reward))
        return added_metrics(any(robot.goal for robot in robots), plugin_metrics(modules))

    @property
    def has_goal(self) -> bool:
        """Whether an episode can end in success."""
        return any(metric.counter == "successes" for metric in self.metrics.values())

    @property
    def overrides(self) -> Mapping[str, Any]:
        """The keys that were set on top of the file."""
        return self._overrides

    @property
    def typed(self) -> Typed:
        """Its keys as they were given. Copies made by `with_seed` share this object."""
        return self._typed

    @property
    def sources(self) -> tuple[Path, ...]:
        """Its own file, and each that it extends."""
        return self._sources

    def with_seed(self, seed: int) -> Self:
        copy = self.model_copy(update={"seed": seed})
        copy._overrides = self._overrides | {"seed": seed}
        return copy

    def refuse(self, violations: Iterable[Violation]) -> None:
        """Raise InputError for violations, if there are any, naming where their keys were typed."""
        if violations := list(violations):
            report(self._resolved.document(), violations)

    def key_of(self, robot: str, *key: str | int) -> Key:
        """The full key of a robot's `robot` or `controller` setting."""
        return ("robots", robot, *key) if self.robots else key
