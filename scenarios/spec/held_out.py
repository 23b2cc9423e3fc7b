"""Worlds that training never sees, in which frozen rules are judged."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import model_validator

from animat.files.documents import Key
from animat.files.settings import ExistingFile, Settings, Violation, setting
from animat.files.writing import identity
from animat.interfaces.world import WorldSettings
from animat.scenarios.spec.events import MAX_STEPS

FRESH_WORLDS = 100
EPISODE_STEPS = 5000
MAX_REPEATS = 100_000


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


def leaks(key: Key, worlds: HeldOut, seen: Mapping[str, tuple[Path, ...]]) -> Iterator[Violation]:
    """Why these worlds are not unseen. `seen` has the courses that shape the rules, by their key."""
    if seen["world.courses"] and not worlds.courses:
        yield key, "needs `courses` of its own, since training runs on those of world.courses"
    for name, courses in seen.items():
        files = set(map(identity, courses)) if worlds.courses else set()
        if shared := [course.name for course in worlds.courses if identity(course) in files]:
            more = f" and {len(shared) - 1} more" * (len(shared) > 1)
            yield (*key, "courses"), f"should be unseen, but {name} has {shared[0]}{more} too"
