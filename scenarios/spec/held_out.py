"""Worlds that training never sees, in which frozen rules are judged."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import model_validator

from animat.files.documents import Key
from animat.files.settings import ExistingFile, Settings, Violation, setting
from animat.files.writing import identity
from animat.interfaces.arena.settings import ArenaSettings
from animat.interfaces.episodes import EPISODE_STEPS
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import WorldSettings
from animat.scenarios.spec.events import MAX_STEPS, Add, Event, PlaceRobot

FRESH_WORLDS = 100
MAX_REPEATS = 100_000
SAME_WORLD = (
    "every episode has the same room and the same start. To make them differ, add a scatter, "
    "leave out `robot.start`, `randomise` a setting, or give `courses`"
)


class HeldOut(Settings):
    """Courses of their own, or fresh worlds from seeds that no run has. A number alone is `repeats`."""

    courses: tuple[ExistingFile, ...] = setting((), "Course files or patterns. Left out: fresh worlds.")
    repeats: int | None = setting(
        None,
        f"Episodes on each course, or the number of fresh worlds. Left out: 1, or {FRESH_WORLDS}.",
        ge=1,
        le=MAX_REPEATS,
    )
    steps: int | None = setting(
        None,
        f"The longest episode. Left out: the world's time limit, or else {EPISODE_STEPS:,}.",
        "steps",
        ge=1,
        le=MAX_STEPS,
    )

    @property
    def each(self) -> int:
        """The episodes on each course, or in all if there are no courses."""
        return self.repeats or (1 if self.courses else FRESH_WORLDS)

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, data: Any) -> Any:
        return {"repeats": data} if type(data) is int else data


class KeepBest(HeldOut):
    """Judge the rules now and then, frozen, on worlds set aside, and keep the best so far."""

    every: int = setting(..., "How often they are judged.", "steps", ge=1, le=MAX_STEPS)
    by: Literal["success_rate", "reward"] | None = setting(
        None, "What makes rules the best. Left out: success where there is a goal, and otherwise the reward."
    )


def courses_of(world: WorldSettings) -> tuple[Path, ...]:
    return tuple(course.file for course in getattr(world, "courses", ()))


def builds_world(event: Event) -> bool:
    """Whether it sets up the world or a robot's body before the first step, as a frozen episode needs."""
    return event.at == 0 and (event.needs_arena or event.kind == "set_cell")


def varies(world: WorldSettings, robots: Sequence[RobotSettings], events: Iterable[Event]) -> bool:
    """Whether another seed gives another world or start, and not only other noise."""
    if not isinstance(world, ArenaSettings):
        return True
    first = [event for event in events if builds_world(event)]
    obstacles = [*world.obstacles, *(event.obstacle for event in first if isinstance(event, Add))]
    return (
        world.has("food")
        or any(obstacle.kind == "scatter" for obstacle in obstacles)
        or any(len(things.at) < things.total or things.moves == "wander" for things in world.things)
        or any(marking.shake for marking in world.floor)
        or any(len(robot.start or ()) < 3 for robot in robots)
        or any(detector.kind == "cue" for robot in robots for detector in robot.detectors)
        or any(isinstance(event, PlaceRobot) and not event.to for event in first)
    )


def leaks(key: Key, worlds: HeldOut, seen: Mapping[str, tuple[Path, ...]]) -> Iterator[Violation]:
    """Why these worlds are not unseen. `seen` has the courses that shape the rules, by their key."""
    if seen["world.courses"] and not worlds.courses:
        yield key, "needs `courses` of its own, since training runs on those of world.courses"
    for name, courses in seen.items():
        files = set(map(identity, courses)) if worlds.courses else set()
        if shared := [course.name for course in worlds.courses if identity(course) in files]:
            more = f" and {len(shared) - 1} more" * (len(shared) > 1)
            yield (*key, "courses"), f"should be unseen, but {name} has {shared[0]}{more} too"
