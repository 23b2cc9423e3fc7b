"""From a file, its overrides and its world's defaults to a checked scenario."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from animat.files.documents import parse_yaml
from animat.files.errors import InputError
from animat.files.settings import report, violations_in
from animat.interfaces.plugins.registry import load_installed, metrics_of_kinds
from animat.interfaces.world import WorldSettings
from animat.scenarios.spec import sources
from animat.scenarios.spec.courses import with_courses_read
from animat.scenarios.spec.defaults import SHARED, with_defaults, with_own_rule_files, without_defaults
from animat.scenarios.spec.events import MAX_STEPS
from animat.scenarios.spec.implied import SOLE_ROBOT, with_implied
from animat.scenarios.spec.names import Names, added_metrics
from animat.scenarios.spec.nulls import refuse_stray_nulls
from animat.scenarios.spec.overlay import Typed, assign, overlay
from animat.scenarios.spec.paths import names_a_file
from animat.scenarios.spec.retired import drop_retired, refuse_retired
from animat.scenarios.spec.schema import Scenario

Overrides = Mapping[str, Any]


def load(source: str | Path | Mapping[str, Any] = "avoid", overrides: Overrides | None = None) -> Scenario:
    """Read a library name, a file or a mapping. `overrides` has the same dotted keys as `--set`.

    Raises InputError, with every mistake that it finds.
    """
    reading = sources.Reading()
    if isinstance(source, Mapping):
        typed = sources.extended(Typed.given(source, "scenario"), Path(), reading)
    else:
        path = sources.find(source)
        typed = sources.read(path, reading)
        typed = Typed({"name": Typed(sources.name_of(path), typed.place)} | typed.mapping, typed.place)
    return _resolve(drop_retired(typed), {}, overrides or {}, reading)


def revise(scenario: Scenario, overrides: Overrides) -> Scenario:
    """The same scenario with more keys set, without reading its files again."""
    reading = sources.Reading(list(scenario.sources))
    return _resolve(scenario._typed, scenario.overrides, {"seed": scenario.seed} | dict(overrides), reading)


def restate(typed: Typed, overrides: Overrides) -> Scenario:
    """A scenario from its `typed` and `overrides`, which can be sent to another process."""
    return _resolve(typed, overrides, {}, sources.Reading())


def for_every_robot(scenario: Scenario, overrides: Overrides) -> dict[str, Any]:
    """The overrides, and the further ones that make those of `robot` and `controller` beat a robot's own."""
    shared: dict[str, Any] = {}
    for key, value in overrides.items():
        if key in SHARED and isinstance(value, Mapping):
            shared |= {f"{key}.{name}": item for name, item in value.items()}
        else:
            shared["controller.kind" if key == "controller" else key] = value
    own = {}
    for name, entry in scenario.typed.at("robots").mapping.items():
        for key, value in shared.items():
            section, _, inner = key.partition(".")
            first = inner.partition(".")[0]
            if section == "robot" and first in entry.mapping:
                own[f"robots.{name}.{inner}"] = value
            # A new kind of controller also drops the robot's own rules.
            if section in SHARED and (first in entry.at(section).mapping or key == "controller.kind"):
                own[f"robots.{name}.{key}"] = value
    return own | dict(overrides)


def parse_assignments(assignments: Iterable[str], option: str = "--set") -> dict[str, Any]:
    """Overrides from `dotted.key=value` texts, whose values are YAML."""
    overrides: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, value = (part.strip() for part in assignment.partition("="))
        if not equals or not key:
            raise InputError(f"'{assignment}' should be dotted.key=value", option)
        document = parse_yaml(value, f"{option} {key}")
        report(document, [])
        overrides.pop(key, None)  # the later one counts, in its own turn
        overrides[key] = document.data
    return overrides


def _resolve(typed: Typed, earlier: Overrides, overrides: Overrides, reading: sources.Reading) -> Scenario:
    refuse_retired(overrides)
    if "steps" in overrides:
        typed = _planned(typed)
    for dotted in sorted(overrides, key=_precedence):
        typed = _override(typed, tuple(dotted.split(".")), overrides[dotted])
    load_installed(kinds := _kinds_in(typed.only("robot", "controller", "robots")))
    whole = with_courses_read(with_implied(typed))
    world, sound = _world(whole)
    resolved = with_own_rule_files(with_defaults(_planned(whole), world))
    document = resolved.document()
    document.violations = reading.violations
    overrides = {**earlier, **overrides}
    steps = document.data.get("steps", Scenario.model_fields["steps"].default)
    steps = steps if type(steps) is int and steps > 0 else None
    robots = tuple(resolved.at("robots").mapping) or (SOLE_ROBOT,)
    # Expectations written for another run, as under `extends` or `--steps`, are no mistake until tested.
    inherited = document.place(("expect",)).source != typed.place.source
    reshaped = any(key.split(".")[0] in ("steps", "world", "robots") for key in overrides)
    members = resolved.at("robots").mapping.values() or [resolved]
    added = added_metrics(any(m.at("robot").get("goal") for m in members), metrics_of_kinds(kinds))
    names = Names(robots, steps, world if sound else None, not (inherited or reshaped), added)
    try:
        scenario = Scenario.model_validate(document.data, context=names)
    except ValidationError as error:
        report(document, violations_in(error))
        raise
    refuse_stray_nulls(without_defaults(typed), scenario, document)
    scenario._sources = tuple(reading.files)
    scenario._typed, scenario._resolved, scenario._overrides = typed, resolved, overrides
    return scenario


def _planned(typed: Typed) -> Typed:
    """A learner paces itself for the scenario's own length. An override only says where to stop."""
    steps = typed.at("steps")
    with suppress(ValueError, TypeError, OverflowError):  # a mistake is reported under `steps`
        length = int(float(steps.value or Scenario.model_fields["steps"].default))
        if typed.get("planned_steps") is None and 0 < length <= MAX_STEPS:
            return Typed(typed.mapping | {"planned_steps": Typed(length, steps.place)}, typed.place)
    return typed


def _precedence(dotted: str) -> tuple[int, bool]:
    """A key that drops its neighbours is set before them, so that it drops only inherited ones."""
    key = dotted.replace("world.map.file", "world.map").split(".")
    return len(key), key[-1] not in ("kind", "map")


def _override(typed: Typed, key: tuple[str, ...], value: Any) -> Typed:
    if key == ("world", "map", "file"):
        inherited = typed.only("world").document().data.get("world")
        others = inherited.get("map") if isinstance(inherited, dict) else None
        key, value = key[:2], (others if isinstance(others, dict) else {}) | {"file": value}
    if (
        len(key) > 2
        and key[0] == "robot"
        and key[2].isdigit()
        and key[1] not in typed.mapping.get("robot", typed).mapping
    ):
        # An index into a list that the world supplies.
        robot = with_defaults(typed, _world(with_courses_read(typed))[0]).mapping["robot"].only(key[1])
        typed = overlay(typed, Typed({"robot": robot}, typed.place))
    # A file may have come from an option of its own, such as --rules, and its path says enough.
    return assign(typed, key, Typed.given(value, "" if names_a_file(key) else "--set", key))


def _kinds_in(typed: Typed) -> set[str]:
    """Every word that might name a plug-in."""
    if isinstance(typed.value, str):
        return {typed.value.lower()}
    items = typed.value if isinstance(typed.value, list) else typed.without("holland", "xcs").value.values()
    return set().union(*(_kinds_in(item) for item in items))


def _world(typed: Typed) -> tuple[WorldSettings, bool]:
    """The world and True or, if it is mistaken, a stand-in whose defaults let the rest be checked."""
    data = typed.only("world").document().data.get("world", {})
    with suppress(ValidationError):
        return WorldSettings.choose(data), True
    kind = str(data.get("kind") if isinstance(data, dict) else data).lower()
    return WorldSettings.kinds.get(kind, WorldSettings.kinds["arena"]).model_construct(), False
