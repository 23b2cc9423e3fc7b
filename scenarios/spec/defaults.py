"""What lies beneath a scenario's keys: its world's defaults, its presets and, for each robot, shared keys."""

import copy
from pathlib import Path
from typing import Any

from animat.cfs.kinds import LEARNERS
from animat.files.documents import Document
from animat.files.errors import notice
from animat.files.reading import is_file
from animat.files.settings import Settings
from animat.interfaces.robot import RobotSettings
from animat.interfaces.world import WorldSettings
from animat.scenarios.spec.overlay import Typed, overlay

SHARED = ("robot", "controller")  # the sections that each entry of `robots` goes on top of


def sections() -> dict[tuple[str, ...], type[Settings]]:
    """The settings that may have presets, by their place in a scenario."""
    found: dict[tuple[str, ...], type[Settings]] = {("robot",): RobotSettings}
    found.update((("controller", name), kind.settings) for name, kind in LEARNERS.items() if kind.settings)
    return found


def with_defaults(typed: Typed, world: WorldSettings) -> Typed:
    """Every key that has a default filled in, and each entry of `robots` a whole `robot` and `controller`."""
    defaults: dict[str, Any] = {"robot": {}, "controller": {}} | world.defaults()
    shared, members = typed.only(*SHARED), {}
    for name, own in _entries(typed).items():
        base = _beneath(overlay(shared, own), defaults)
        # A robot's own null unsets the shared key, which leaves it with the default.
        members[name] = _fill(overlay(_fill(shared, base), own), base)
    filled = _fill(typed, _beneath(typed, defaults | {"world": {"kind": world.kind}}))
    return _with_members(filled, typed.at("robots"), members)


def without_defaults(typed: Typed) -> Typed:
    """The same shape as `with_defaults` gives, holding only what was typed."""
    shared = typed.only(*SHARED)
    members = {name: overlay(shared, own) for name, own in _entries(typed).items()}
    return _with_members(typed, typed.at("robots"), members)


def with_own_rule_files(resolved: Typed) -> Typed:
    """Several robots save `a.rules` as `a.NAME.rules`, so each looks there if there is no `a.rules`."""
    shared, robots = resolved.at("controller", "rules"), resolved.at("robots").mapping
    if not isinstance(shared.value, str) or not (path := Path(shared.value)).name:
        return resolved
    users = [name for name, own in robots.items() if own.at("controller").get("rules") == shared.value]
    files = {name: path.parent / f"{path.stem}.{name}{path.suffix}" for name in users}
    if not any(map(is_file, files.values())):
        return resolved
    if is_file(path):
        notice(f"every robot starts from this file, and not from its own {path.stem}.NAME{path.suffix}", path)
        return resolved
    own = {name: {"controller": {"rules": file}} for name, file in files.items()}
    keys = Document({"controller": {"rules": None}, "robots": own}, {(): shared.place})
    return overlay(resolved, Typed.of(keys, Path()))


def _entries(typed: Typed) -> dict[str, Typed]:
    """Each robot's own keys. Those that stand directly in its entry belong under `robot`."""
    return {
        name: overlay(Typed({"robot": entry.without(*SHARED)}, entry.place), entry.only(*SHARED))
        for name, entry in typed.at("robots").mapping.items()
        if entry.value is None or isinstance(entry.value, dict)
    }


def _with_members(typed: Typed, robots: Typed, members: dict[str, Typed]) -> Typed:
    if not members:
        return typed
    placed = {name: Typed(member.value, robots.at(name).place) for name, member in members.items()}
    return Typed(typed.mapping | {"robots": Typed(robots.mapping | placed, robots.place)}, typed.place)


def _beneath(given: Typed, defaults: dict[str, Any]) -> Typed:
    """The world's defaults, as the presets that were given change them."""
    defaults = copy.deepcopy(defaults)
    for (*outer, name), settings in sections().items():
        holder = defaults[outer[0]] if outer else defaults
        keys = Typed(given.at(*outer, name).mapping, given.place).document().data
        if (beneath := settings.beneath(keys, holder.get(name, {}))) or name in holder:
            holder[name] = beneath
    return Typed.of(Document(defaults, {(): given.place}), Path())


def _fill(typed: Typed, base: Typed) -> Typed:
    return overlay(base, _without_nulls(typed))


def _without_nulls(typed: Typed) -> Typed:
    """A key that is unset takes its default, so it must not unset the default too."""
    if not isinstance(typed.value, dict):
        return typed
    kept = {name: _without_nulls(item) for name, item in typed.value.items() if item.value is not None}
    return Typed(kept, typed.place)
