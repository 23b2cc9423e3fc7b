"""Read the scenario files that `world.courses` lists."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from animat.files.documents import MAX_BYTES
from animat.files.errors import InputError
from animat.files.reading import is_file, read_bytes
from animat.files.settings import Settings, setting
from animat.interfaces.arena.settings import ArenaSettings
from animat.interfaces.arena.world.plan import MAX_COURSES, CourseFile
from animat.scenarios.spec import sources
from animat.scenarios.spec.nulls import refuse_stray_nulls
from animat.scenarios.spec.overlay import Typed
from animat.sim.geometry.shapes import Coordinate

# A scenario is resolved again for each change of a key, so a course is kept until its files change.
_read: dict[Path, tuple[list[bytes], CourseFile]] = {}


_Start = Annotated[tuple[Coordinate, ...], Field(min_length=2, max_length=3)] | None


class _Robot(Settings):
    start: _Start = setting(None, "Where the first robot starts.")


class _Used(Settings):
    world: ArenaSettings = setting(..., "The course.")
    robot: _Robot = setting(..., "Of the robot, only the start is used.")


def with_courses_read(typed: Typed) -> Typed:
    """A scenario with each path under `world.courses` replaced by what the file holds."""
    world = typed.at("world")
    listed = world.at("courses")
    if not isinstance(listed.value, list) or len(listed.value) > MAX_COURSES:
        return typed
    courses = Typed([_course(item) for item in listed.value], listed.place)
    return Typed(
        typed.mapping | {"world": Typed(world.mapping | {"courses": courses}, world.place)}, typed.place
    )


def _course(item: Typed) -> Typed:
    if not isinstance(item.value, str):
        return item
    path = Path(item.value)
    if not is_file(path):
        raise InputError(f"world.courses: there is no file {path}", item.place)
    if path not in _read or _read[path][0] != _contents(_read[path][1]):
        course = read_course(path)
        _read[path] = _contents(course), course
    return Typed(_read[path][1], item.place)


def _contents(course: CourseFile) -> list[bytes]:
    return [read_bytes(file, MAX_BYTES) if is_file(file) else b"" for file in course.sources]


def read_course(path: Path) -> CourseFile:
    reading = sources.Reading()
    typed = sources.read(path, reading)
    if typed.at("world").value is None:
        raise InputError("a course needs a `world`", typed.place)
    # A course may extend the scenario that lists it.
    used = {"world": typed.at("world").without("courses"), "robot": typed.at("robot").only("start")}
    typed = Typed(used, typed.place)
    document = typed.document()
    document.violations = reading.violations
    course = _Used.from_document(document)
    refuse_stray_nulls(typed, course, document)
    return CourseFile(sources.name_of(path), path, tuple(reading.files), course.world, course.robot.start)
