"""What a scenario says of an arena."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import PlainSerializer, PlainValidator, field_validator, model_validator

from animat.files.settings import OneOf, Settings, Violation, refusal, setting
from animat.interfaces.arena.world.task import Task
from animat.sim.bodies.floor import FloorSettings
from animat.sim.geometry.regions import RegionSettings
from animat.sim.geometry.shapes import MAX_OBSTACLES, Length, ObstacleSettings, Point
from animat.sim.maps.formats import MapSettings
from animat.sim.maps.scatter import ScatterSettings

ROOM = (6.0, 6.0)
MAX_FOOD = 1000
MAX_REGIONS = 256
MAX_COURSES = 10_000
MAX_STEPS = 10**12
MAX_FLOOR_LABELS = 32

Motion = Literal["stand", "wander", "chase"]  # of things


class FoodSettings(Settings):
    """Discs that a robot eats by touching them. Each then reappears somewhere else."""

    count: int = setting(1, "How many pieces there are at any time.", ge=0, le=MAX_FOOD)
    radius: Length = setting(0.1, "Radius of a piece.", "m")
    at: tuple[Point, ...] = setting((), "Where the first pieces begin. The rest are placed by the seed.", "m")

    @model_validator(mode="after")
    def _check_count(self) -> Self:
        if len(self.at) > self.count:
            raise refusal([(("at",), f"has {len(self.at)} places, but the count is {self.count}")])
        return self


class CoursePlan(Settings):
    """The keys that can differ from one course to the next."""

    size: tuple[Length, Length] = setting(ROOM, "Width and height of the room, if there is no map.", "m")
    map: MapSettings | None = setting(None, "A map in place of the room: a path, or a file and a resolution.")
    seed: int | None = setting(
        None, "Fixes the scatter and the food, whatever the run's seed.", ge=0, lt=2**63
    )
    obstacles: tuple[OneOf[ObstacleSettings], ...] = setting((), "Obstacles.", max_length=MAX_OBSTACLES)
    food: FoodSettings | None = setting(None, "Food, or just a number of pieces.")
    regions: tuple[RegionSettings, ...] = setting(
        (), "Named patches of floor, and goals.", max_length=MAX_REGIONS
    )
    floor: tuple[FloorSettings, ...] = setting(
        (), "Tape and patches, which only `floor` detectors see.", max_length=MAX_REGIONS
    )
    line_of_sight: bool = setting(
        False, "Walls and fixed obstacles hide food and goals from `beacon` and from the `approach` reward."
    )
    time_limit: int | None = setting(
        None, "An episode is cut off after this long.", "steps", ge=1, le=MAX_STEPS
    )
    end_on_collision: bool = setting(False, "A collision ends the robot's episode, as a failure.")

    @field_validator("map", mode="before", json_schema_input_type=MapSettings | str | None)
    @classmethod
    def _read_bare_path(cls, value: Any) -> Any:
        return {"file": value} if isinstance(value, str | Path) else value

    @field_validator("food", mode="before", json_schema_input_type=FoodSettings | int | None)
    @classmethod
    def _read_bare_count(cls, value: Any) -> Any:
        return {"count": value} if isinstance(value, int) else value

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        violations: list[Violation] = [
            ((key, number, "name"), f"the name '{name}' is already taken")
            for key in ("obstacles", "regions")
            for number, name in _repeats(item.name for item in getattr(self, key))
        ]
        if self.map and self.size != ROOM:
            violations.append((("size",), "give either a size or a map"))
        count = sum(o.count if isinstance(o, ScatterSettings) else 1 for o in self.obstacles)
        if count > MAX_OBSTACLES:
            violations.append((("obstacles",), f"makes {count:,} obstacles; the limit is {MAX_OBSTACLES:,}"))
        if violations:
            raise refusal(violations)
        return self


@dataclass(frozen=True)
class CourseFile:
    """What is used of a scenario file that is listed under `courses`."""

    name: str
    file: Path
    sources: tuple[Path, ...]  # the file, and those that it extends
    plan: CoursePlan
    start: tuple[float, ...] | None

    def on(self, base: CoursePlan) -> CoursePlan:
        """Its plan in full. What it leaves out comes from the scenario, except obstacles."""
        given = self.plan.model_fields_set | {"obstacles"}
        given |= {"size", "map"} if given & {"size", "map"} else set()
        keys = {key: getattr(self.plan if key in given else base, key) for key in CoursePlan.model_fields}
        return CoursePlan.model_construct(**keys)


def _already_read(course: Any) -> CourseFile:
    if not isinstance(course, CourseFile):
        raise ValueError(f"should be the path of a scenario file, not {course!r:.60}")
    return course


# The scenario loader reads the files. Written out again, a course is its path.
_Course = Annotated[
    CourseFile,
    PlainValidator(_already_read, json_schema_input_type=str),
    PlainSerializer(lambda course: str(course.file), return_type=str),
]


class ArenaPlan(CoursePlan):
    courses: tuple[_Course, ...] = setting(
        (),
        "Scenario files, or patterns such as `courses/*.yaml`. Each episode is on one of them.",
        max_length=MAX_COURSES,
    )
    renew: bool | int = setting(
        False,
        "Draw the scatter, food and start afresh every so many steps or, if `true`, for each episode. "
        "Where no episode can end, `true` and `courses` change the world every 1,000 steps.",
    )

    physics: Literal["animat", "mujoco"] = setting(
        "animat", "What moves the robots and pucks. `mujoco` needs the extra `physics`."
    )
    coverage: bool = setting(
        False, "Measure `coverage`. It is set for you if a reward, an event or an expectation needs it."
    )

    @field_validator("renew", mode="plain", json_schema_input_type=bool | int)
    @classmethod
    def _check_renew(cls, value: Any) -> bool | int:
        if isinstance(value, bool):
            return value
        if not isinstance(value, int | float) or not 1 <= value <= MAX_STEPS or value % 1:
            raise ValueError(f"should be true, false, or a whole number of steps from 1, not {value!r:.60}")
        return int(value)

    def plans(self) -> Iterator[CoursePlan]:
        """Its own keys, then each course's."""
        yield self
        yield from (course.plan for course in self.courses)

    def has(self, key: str) -> bool:
        """Whether it, or any course, has food or a time limit, say."""
        return any(getattr(plan, key) for plan in self.plans())

    def region_names(self) -> tuple[str, ...]:
        return tuple({region.name: None for plan in self.plans() for region in plan.regions})

    def floor_labels(self) -> tuple[str, ...]:
        return tuple({marking.label: None for plan in self.plans() for marking in plan.floor})

    @model_validator(mode="after")
    def _check_floor_labels(self) -> Self:
        if len(self.floor_labels()) > MAX_FLOOR_LABELS:
            raise refusal([(("floor",), f"should have at most {MAX_FLOOR_LABELS} different labels")])
        return self

    # The tasks are built on the arena, so a subclass says which there are.

    @property
    def endings(self) -> set[str]:
        """The ways in which the tasks can end an episode: "fail", "succeed" or both."""
        raise NotImplementedError

    def more_counters(self) -> tuple[str, ...]:
        raise NotImplementedError

    def kept_clear(self) -> list[tuple[Point, float]]:
        """More discs that scatters must not cover."""
        raise NotImplementedError

    def tasks(self, arena: Any, seed: int) -> list[Task]:
        raise NotImplementedError

    def targets(self, arena: Any) -> Task:
        """The task of eating and reaching goals, which is added once there is food or a region."""
        raise NotImplementedError


def _repeats(names: Iterable[str | None]) -> list[tuple[int, str]]:
    firsts: dict[str, int] = {}
    return [
        (number, name)
        for number, name in enumerate(names)
        if name and firsts.setdefault(name, number) < number
    ]
