"""The settings that a saved run goes on with.

A run keeps the settings that it began with. Where the scenario now differs only because a default or the
library has changed, the saved value holds. Where the user gave the key, then or now, that is a conflict.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from animat.cfs.kinds import LEARNERS
from animat.files.differences import Difference, differences
from animat.files.documents import Key
from animat.files.errors import InputError
from animat.files.settings import Settings
from animat.scenarios.spec.overlay import Typed
from animat.scenarios.spec.schema import Scenario
from animat.scenarios.spec.sources import LIBRARY

# These keys may differ when a run is resumed.
_FREE = {"name", "description", "steps", "planned_steps", "seeds", "expect", "slow", "tour"}


def given_keys(scenario: Scenario, library: bool) -> list[Key]:
    """The keys that were typed, down to single values, with or without the library's own."""

    def keys(typed: Typed, key: Key) -> Iterator[Key]:
        source = typed.place.source
        if isinstance(typed.value, dict | list):
            items = typed.value.items() if isinstance(typed.value, dict) else enumerate(typed.value)
            for name, item in items:
                yield from keys(item, (*key, name))
        elif library or not (isinstance(source, Path) and source.is_relative_to(LIBRARY)):
            yield key

    return list(keys(scenario.typed, ()))


def as_saved(scenario: Scenario, header: dict[str, Any], path: Path) -> Scenario:
    """The scenario with the saved run's settings. Raises InputError if the user asks for others."""
    saved, now = header["scenario"], json.loads(scenario.model_dump_json())
    if list(saved["robots"]) != list(now["robots"]):
        conflicts = [Difference(("robots",), list(saved["robots"]), list(now["robots"]))]
    else:
        another = saved["name"] != scenario.name
        given = _Given([*given_keys(scenario, another), *header["given" if another else "given_by_user"]])
        changes = [change for change in differences(saved, now) if _matters(change, scenario, header)]
        conflicts = [change for change in changes if given.reach(change.key)]
    if conflicts:
        raise InputError(f"was saved with other settings: {'; '.join(map(str, conflicts[:5]))}", path)
    keys = [change.key for change in changes if _has(saved, change.key) and _has(now, change.key)]
    scenario = cast(Scenario, _accepting(_put_back(scenario, saved, keys) if keys else scenario))
    return scenario.model_copy(
        update={"robots": {name: _accepting(m) for name, m in scenario.robots.items()}}
    )


def _accepting(member: Any) -> Any:
    """The rules that a run began with were accepted then, and the saved ones now replace them."""
    lenient = member.controller.model_copy(update={"accept_differences": True})
    return member.model_copy(update={"controller": lenient}) if lenient.rules else member


class _Given:
    def __init__(self, keys: list[Any]) -> None:
        self.keys = {_shortest(tuple(map(str, key))) for key in keys}
        self.parents = {key[:depth] for key in self.keys for depth in range(1, len(key))}

    def reach(self, key: Key) -> bool:
        """Whether a key was given, or one inside it, or a short form of it such as `food: 10`."""
        own = _shortest(tuple(map(str, key)))
        shared = ("robot",) * (own[2:3] != ("controller",)) + own[2:] if own[0] == "robots" else own
        short = own[-1] in ("kind", "count", "file")
        return any(
            name in self.keys or name in self.parents or (short and name[:-1] in self.keys)
            for name in (own, shared)
        )


def _shortest(key: tuple[str, ...]) -> tuple[str, ...]:
    """In an entry of `robots`, the word `robot` may be left out."""
    return key[:2] + key[3:] if key[0] == "robots" and key[2:3] == ("robot",) and key[3:] else key


def _matters(change: Difference, scenario: Scenario, header: dict[str, Any]) -> bool:
    key, saved = change.key, header["scenario"]
    if key[0] in _FREE or (scenario.robots and key[0] in ("robot", "controller")):
        return False
    if change.before and change.after and isinstance(_find(scenario, key), Path):
        return False  # a file may move
    if "controller" in key[:3] and (inner := key[key.index("controller") + 1 :]):
        kind = _find(scenario, key[: -len(inner)]).kind
        in_use = (kind, LEARNERS[kind].evolves) if kind in LEARNERS else ()
        if inner[0] == "accept_differences" or (inner[0] in LEARNERS and inner[0] not in in_use):
            return False
    return _has(scenario, key) and _has(saved, key) if header.get("incomplete") else True


def _find(node: Any, key: Key, missing: Any = None) -> Any:
    for name in key:
        if isinstance(node, Settings):
            node = dict(node)
        try:
            node = node[name]
        except (LookupError, TypeError):
            return missing
    return node


def _has(data: Any, key: Key) -> bool:
    return _find(data, key, ...) is not ...


def _put_back(node: Any, saved: Any, keys: list[Key]) -> Any:
    """A copy of a part of a scenario with the saved values at some keys, checked as any settings are."""
    if () in keys:
        return saved
    parts = dict(enumerate(node)) if isinstance(node, tuple) else dict(node)
    changed: dict[Any, Any] = {
        name: _put_back(parts[name], saved[name], [key[1:] for key in keys if key[0] == name])
        for name in {key[0] for key in keys}
    }
    if not isinstance(node, Settings):
        return tuple((parts | changed).values()) if isinstance(node, tuple) else parts | changed
    given = {name: parts[name] for name in node.model_fields_set if name != "kind" or "kind" in saved}
    checked = type(node).model_validate(given | changed)
    return node.model_copy(update={name: getattr(checked, name) for name in changed})
