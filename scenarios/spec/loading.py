"""From a file, its overrides and its world's defaults to a checked scenario."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from animat.files.documents import Document, parse_yaml
from animat.files.errors import InputError, Place
from animat.files.settings import report, violations_in
from animat.interfaces.plugins.registry import load_installed
from animat.interfaces.world import WorldSettings
from animat.scenarios.spec import sources
from animat.scenarios.spec.names import Names
from animat.scenarios.spec.overlay import Typed, assign, overlay
from animat.scenarios.spec.schema import SOLE_ROBOT, Scenario

Overrides = Mapping[str, Any]


def load(source: str | Path | Mapping[str, Any] = "avoid", overrides: Overrides | None = None) -> Scenario:
    """Read a library name, a file or a mapping. `overrides` has the same dotted keys as `--set`.

    Raises InputError, with every mistake that it finds.
    """
    violations: list[str] = []
    if isinstance(source, Mapping):
        typed = sources.extended(_given(source, "scenario"), Path(), violations)
    else:
        path = sources.find(source)
        typed = sources.read(path, violations)
        typed = Typed({"name": Typed(sources.name_of(path), typed.place)} | typed.mapping, typed.place)
    return _resolve(typed, {}, overrides or {}, violations)


def revise(scenario: Scenario, overrides: Overrides) -> Scenario:
    """The same scenario with more keys set, without reading its files again."""
    return _resolve(scenario._typed, scenario.overrides, {"seed": scenario.seed} | dict(overrides), [])


def restate(typed: Typed, overrides: Overrides) -> Scenario:
    """A scenario from its `typed` and `overrides`, which can be sent to another process."""
    return _resolve(typed, overrides, {}, [])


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


def _given(data: Any, source: str, key: tuple[str, ...] = ()) -> Typed:
    return Typed.of(Document(data, {(): Place(source)}), Path(), key)


def _resolve(typed: Typed, earlier: Overrides, overrides: Overrides, violations: list[str]) -> Scenario:
    for dotted in sorted(overrides, key=_precedence):
        typed = _override(typed, tuple(dotted.split(".")), overrides[dotted])
    load_installed(_kinds_in(typed.only("robot", "controller", "robots")))
    world, sound = _world(typed)
    resolved = _with_members(_with_defaults(typed, world))
    document = resolved.document()
    document.violations = violations
    overrides = {**earlier, **overrides}
    steps = document.data.get("steps", Scenario.model_fields["steps"].default)
    steps = steps if type(steps) is int and steps > 0 else None
    robots = tuple(Typed(resolved.get("robots"), resolved.place).mapping) or (SOLE_ROBOT,)
    # Expectations written for another run, as under `extends` or `--steps`, are no mistake until tested.
    inherited = document.place(("expect",)).source != typed.place.source
    reshaped = any(key.split(".")[0] in ("steps", "world", "robots") for key in overrides)
    names = Names(robots, steps, world if sound else None, not (inherited or reshaped))
    try:
        scenario = Scenario.model_validate(document.data, context=names)
    except ValidationError as error:
        report(document, violations_in(error))
        raise
    report(document, [])
    scenario._typed, scenario._resolved, scenario._overrides = typed, resolved, overrides
    return scenario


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
        robot = _with_defaults(typed, _world(typed)[0]).mapping["robot"].only(key[1])
        typed = overlay(typed, Typed({"robot": robot}, typed.place))
    return assign(typed, key, _given(value, "--set", key))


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


def _with_defaults(typed: Typed, world: WorldSettings) -> Typed:
    defaults = {"world": {"kind": world.kind}, "robot": {}, "controller": {}} | world.defaults()
    base = Typed.of(Document(defaults, {(): typed.place}), Path())
    holland = typed.only("controller").document().data.get("controller", {})
    holland = holland.get("holland") if isinstance(holland, dict) else None
    if isinstance(holland, dict) and str(holland.get("preset")).lower() == "textbook":
        # A world's defaults are departures from the textbook.
        base = assign(base, ("controller", "holland"), Typed(None, typed.place))
    return overlay(base, _without_unset(typed))


def _without_unset(typed: Typed) -> Typed:
    """A key that is unset takes its default, so it must not unset the world's too."""
    if not isinstance(typed.value, dict):
        return typed
    kept = {name: item for name, item in typed.value.items() if item.value is not None}
    # A robot's own null still has the shared `robot` to unset.
    inner = {name: item if name == "robots" else _without_unset(item) for name, item in kept.items()}
    return Typed(inner, typed.place)


def _with_members(typed: Typed) -> Typed:
    """Make each entry of `robots` a whole `robot` and `controller`."""
    if not isinstance(typed.get("robots"), dict):
        return typed
    members = {}
    for name, entry in typed.get("robots").items():
        members[name] = entry
        if entry.value is None or isinstance(entry.value, dict):
            direct = Typed({"robot": entry.without("robot", "controller")}, entry.place)
            member = overlay(
                overlay(typed.only("robot", "controller"), direct), entry.only("robot", "controller")
            )
            members[name] = Typed(member.value, entry.place)
    return Typed(typed.mapping | {"robots": Typed(members, typed.mapping["robots"].place)}, typed.place)
