"""What a scenario says of things, levels and the floor, and the tasks and metrics that follow from it."""

from collections.abc import Collection
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from animat.files.errors import nearest
from animat.files.settings import Kind, OneOf, Violation, refusal, setting
from animat.interfaces.arena.tasks.carrying import Carrying, Errand
from animat.interfaces.arena.tasks.coverage import COVERAGE, Coverage
from animat.interfaces.arena.tasks.landmarks import landmark_named
from animat.interfaces.arena.tasks.levels import Level, LevelSettings
from animat.interfaces.arena.tasks.pucks import Delivering, Pucks
from animat.interfaces.arena.tasks.tape import Tape
from animat.interfaces.arena.tasks.targets import Targets
from animat.interfaces.arena.tasks.things import Things
from animat.interfaces.arena.world.building import BuiltArena
from animat.interfaces.arena.world.plan import ArenaPlan, Motion
from animat.interfaces.arena.world.task import Task
from animat.interfaces.metrics import Metric
from animat.jit.random import Stream
from animat.sim.geometry.regions import Name
from animat.sim.geometry.shapes import Length, Point

MAX_THINGS = 1000  # with one label
ERRAND = "errand"  # as a target: the nearest load or, while carrying one, where it goes
RESERVED = ("food", "goal", ERRAND)


class ThingSettings(Kind):
    """The keys that every kind of thing has."""

    default_kind = "disc"

    label: Name = setting(..., "What beacons, rewards, metrics and events call them.")
    count: int | None = setting(None, "How many. Left out: one, or one for each place.", ge=1, le=MAX_THINGS)
    at: tuple[Point, ...] = setting(
        (),
        "Where it begins, or a list of places. The rest are placed by the seed.",
        "m",
        max_length=MAX_THINGS,
    )
    radius: Length = setting(0.1, "A robot touches one when their discs overlap.", "m")
    near: Length = setting(1.0, "A robot is near one when their centres are this close.", "m")
    moves: Motion = setting("stand", "They stand still, wander about, or chase the nearest robot.")
    speed: float = setting(0.2, "How fast they move.", "m/s", ge=0, le=1000)
    sight: Length | None = setting(None, "A chaser wanders until a robot is this close. Left out: any.", "m")
    on_touch: Literal["stay", "reappear", "fail", "succeed"] = setting(
        "stay", "One that is touched stays, reappears somewhere else, or also ends the episode."
    )
    carry_to: str | None = setting(None, "The label or region that they are to be carried or pushed to.")
    pushable: bool = setting(False, "They are solid pucks: beams see them, and robots push them.")

    @field_validator("at", mode="before", json_schema_input_type=Point | tuple[Point, ...])
    @classmethod
    def _read_one_place(cls, value: Any) -> Any:
        is_point = isinstance(value, list | tuple) and value and not isinstance(value[0], list | tuple)
        return [value] if is_point else value

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        violations: list[Violation] = []
        if len(self.at) > self.total:
            violations.append((("at",), f"has {len(self.at)} places, but the count is {self.count}"))
        if self.carry_to and self.on_touch != "stay":
            violations.append((("on_touch",), "should be 'stay' for a load"))
        if self.pushable and self.moves != "stand":
            violations.append(
                (("moves",), "should be 'stand' for a puck, which moves only when it is pushed")
            )
        if self.sight and self.moves != "chase":
            violations.append((("sight",), "applies only with 'moves: chase'"))
        if violations:
            raise refusal(violations)
        return self

    @property
    def total(self) -> int:
        return self.count or len(self.at) or 1

    def build(self, arena: BuiltArena, stream: Stream) -> Things:
        return (Pucks if self.pushable else Things)(self, arena, stream)


class DiscSettings(ThingSettings):
    """Discs with one label, such as lights or parcels. Unless pushable, they block no robot or beam."""

    kind: Literal["disc"] = "disc"


class TasksPlan(ArenaPlan):
    """Things and levels are the same on every course."""

    things: tuple[OneOf[ThingSettings], ...] = setting(
        (), "Labelled things to seek, flee or carry.", max_length=32
    )
    levels: tuple[LevelSettings, ...] = setting((), "Levels, such as a battery's charge.", max_length=32)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(things.label for things in self.things)

    @property
    def level_names(self) -> tuple[str, ...]:
        return tuple(level.name for level in self.levels)

    @property
    def has_loads(self) -> bool:
        return any(things.carry_to for things in self.things)

    @property
    def endings(self) -> set[str]:
        given = {*(things.on_touch for things in self.things), *(level.on_empty for level in self.levels)}
        return {"fail", "succeed"} & {*given, "fail" * self._has_leash}

    @property
    def _has_leash(self) -> bool:
        return any(marking.lost for plan in self.plans() for marking in plan.floor)

    @model_validator(mode="after")
    def _check_errand_names(self) -> Self:
        """Refuse names that are taken twice, or that lead nowhere."""
        regions = self.region_names()
        violations: list[Violation] = []
        fixtures = [*(things.label for things in self.things if not things.carry_to), *regions]
        for number, things in enumerate(self.things):
            if things.label in (*self.labels[:number], *regions, *RESERVED):
                violations.append(
                    (("things", number, "label"), f"the name '{things.label}' is already taken")
                )
            if things.carry_to in self.labels and things.carry_to not in fixtures:
                violations.append((("things", number, "carry_to"), f"'{things.carry_to}' is itself a load"))
            elif cause := unknown("label or region", things.carry_to, fixtures):
                violations.append((("things", number, "carry_to"), cause))
        for number, level in enumerate(self.levels):
            if level.name in self.level_names[:number]:
                violations.append((("levels", number, "name"), f"the name '{level.name}' is already taken"))
            if cause := unknown("label or region", level.refill_at, [*self.labels, *regions]):
                violations.append((("levels", number, "refill_at"), cause))
        if violations:
            raise refusal(violations)
        return self

    def kept_clear(self) -> list[tuple[Point, float]]:
        return [(point, things.radius * things.pushable) for things in self.things for point in things.at]

    def tasks(self, arena: BuiltArena, seed: int) -> list[Task]:
        things = [each.build(arena, Stream(seed, f"things/{each.label}")) for each in self.things]

        def stop(name: str) -> Any:
            return landmark_named(arena, name)

        levels = [
            Level(each, arena, [stop(each.refill_at)] if each.refill_at else []) for each in self.levels
        ]
        loads = [(each, stop(each.settings.carry_to)) for each in things if each.settings.carry_to]
        pushed = [Delivering(each, to) for each, to in loads if isinstance(each, Pucks)]
        carried = [(each, to) for each, to in loads if not isinstance(each, Pucks)]
        carrying = [Carrying(arena, *zip(*carried))] if carried else []
        if loads:
            arena.landmarks[ERRAND] = Errand(arena, [each.landmark for each, _ in loads], carrying)
        floor = [
            *([Tape(arena)] if self.floor_labels() else []),
            *([Coverage(arena)] if self.coverage else []),
        ]
        return [*things, *levels, *carrying, *pushed, *floor]

    def targets(self, arena: BuiltArena) -> Task:
        return Targets(arena, len(arena.region_names))

    def task_metrics(self) -> tuple[Metric, ...]:
        metrics: list[Metric] = [COVERAGE] * self.coverage
        metrics += [Metric("lost", "Episodes that ended too far from the tape.")] * self._has_leash
        metrics += [Metric(f"over:{label}", f"Steps that ended on {label}.") for label in self.floor_labels()]
        if self.has_loads:
            metrics += [Metric("loads", "Loads delivered."), Metric("pickups", "Loads picked up.")]
        for name in self.level_names:
            metrics += [
                Metric(f"empty:{name}", f"Times that {name} ran out."),
                Metric(f"refills:{name}", f"Arrivals at the place that refills {name}."),
                Metric(f"level:{name}", f"Mean level of {name}, from 0 to 1.", over=f"level_steps:{name}"),
            ]
        for label in self.labels:
            metrics += [
                Metric(f"near:{label}", f"Steps that ended near a {label}."),
                Metric(f"touches:{label}", f"Times that it came to touch a {label}."),
            ]
        return tuple(metrics)

    def more_counters(self) -> tuple[str, ...]:
        names = [counter for level in self.levels for counter in level.counters()]
        names += [name for metric in self.task_metrics() for name in (metric.name, metric.over) if name]
        names += ["drops", "pushed"] * self.has_loads + ["new_ground"] * self.coverage
        return tuple(dict.fromkeys([*names, *["lost"] * bool(self.floor_labels())]))


def unknown(noun: str, name: str | None, known: Collection[str]) -> str | None:
    """Why a name that was given is not one of those known, if it is not."""
    if name is None or name in known:
        return None
    return f"unknown {noun} '{name}'; {nearest(name, known) if known else 'this world has none'}"
