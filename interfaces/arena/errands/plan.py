"""What a scenario says of things and levels, and the metrics that follow from it."""

import re
from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, field_validator, model_validator

from animat.files.errors import nearest
from animat.files.settings import Settings, Violation, refusal, setting
from animat.interfaces.arena.world.plan import ArenaPlan
from animat.interfaces.metrics import Metric
from animat.sim.geometry.shapes import Length, Point

MAX_THINGS = 1000  # with one label
ERRAND = "errand"  # as a target: the nearest load or, while carrying one, where it goes
RESERVED = ("food", "goal", ERRAND)

Motion = Literal["stand", "wander", "chase"]


def _usable(name: str) -> str:
    if not re.fullmatch(r"[\w-]{1,40}", name):
        raise ValueError(f"should be up to 40 letters, digits, '-' and '_', not {name!r:.60}")
    return name


Name = Annotated[str, AfterValidator(_usable)]


class ThingSettings(Settings):
    """Discs with one label, such as lights or parcels. They block nothing, and no beam sees them."""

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
    carry_to: str | None = setting(None, "The label or region that they can be carried to, as loads.")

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
        if self.sight and self.moves != "chase":
            violations.append((("sight",), "applies only with 'moves: chase'"))
        if violations:
            raise refusal(violations)
        return self

    @property
    def total(self) -> int:
        return self.count or len(self.at) or 1


class LevelSettings(Settings):
    """Something that each robot runs out of, such as charge. It is 1 when full and 0 when empty."""

    name: Name = setting(..., "What detectors, rewards, metrics and events call it.")
    lasts: float = setting(60.0, "Time from full to empty at rest.", "s", ge=1e-6, le=1e15)
    per_metre: float = setting(0.0, "The share of a full level that each metre costs as well.", ge=0, le=1e6)
    refill_at: str | None = setting(None, "The label or region that refills it.")
    refill_time: float = setting(0.0, "Time there from empty to full.", "s", ge=0, le=1e15)
    on_empty: Literal["fail", "continue"] = setting(
        "fail", "Running out ends the episode, or only counts and is paid for."
    )


class ErrandsPlan(ArenaPlan):
    """Things and levels are the same on every course."""

    things: tuple[ThingSettings, ...] = setting((), "Labelled things to seek, flee or carry.", max_length=32)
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
        """The ways in which things and levels can end an episode."""
        given = {*(things.on_touch for things in self.things), *(level.on_empty for level in self.levels)}
        return {"fail", "succeed"} & given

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

    def kept_clear(self) -> list[Point]:
        return [point for things in self.things for point in things.at]

    def errand_metrics(self) -> tuple[Metric, ...]:
        metrics = []
        if self.has_loads:
            metrics += [Metric("loads", "Loads delivered."), Metric("pickups", "Loads picked up.")]
        for name in self.level_names:
            metrics += [
                Metric(f"empty:{name}", f"Times that {name} ran out."),
                Metric(f"refills:{name}", f"Arrivals at the place that refills {name}."),
                Metric(f"level:{name}", f"Mean level of {name}, from 0 to 1.", over="level_steps"),
            ]
        for label in self.labels:
            metrics += [
                Metric(f"near:{label}", f"Steps that ended near a {label}."),
                Metric(f"touches:{label}", f"Times that it came to touch a {label}."),
            ]
        return tuple(metrics)

    def more_counters(self) -> tuple[str, ...]:
        names = [name for metric in self.errand_metrics() for name in (metric.name, metric.over) if name]
        return tuple(dict.fromkeys(names))


def unknown(noun: str, name: str | None, known: Collection[str]) -> str | None:
    """Why a name that was given is not one of those known, if it is not."""
    if name is None or name in known:
        return None
    return f"unknown {noun} '{name}'; {nearest(name, known) if known else 'this world has none'}"
