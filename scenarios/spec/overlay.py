"""Lay settings over one another, as `extends` and `--set` do, keeping track of where each was typed."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from animat.cfs.kinds import CONTROLS
from animat.files.documents import Document, Key
from animat.files.errors import InputError, Place
from animat.files.yaml_parsing import MAX_DEPTH
from animat.scenarios.spec.paths import locate, matching, names_a_file, names_files


@dataclass(frozen=True)
class Typed:
    """A value and its place. The value is a dict or list of `Typed`, or a scalar. None unsets a key."""

    value: Any
    place: Place

    @classmethod
    def of(cls, document: Document, folder: Path, key: Key = ()) -> "Typed":
        """A document that belongs at `key`, with its relative paths taken from a folder."""

        def build(data: Any, inner: Key) -> Typed:
            place = document.place(inner)
            if len(key) + len(inner) > MAX_DEPTH:
                raise InputError(f"is nested more than {MAX_DEPTH} deep", place)
            data = data.tolist() if isinstance(data, np.ndarray | np.generic) else data
            if isinstance(data, Mapping):
                return cls({str(name): build(item, (*inner, name)) for name, item in data.items()}, place)
            if isinstance(data, str | Path | list | tuple) and names_files((*key, *inner)):
                patterns = data if isinstance(data, list | tuple) else [data]
                data = [file for pattern in patterns for file in matching(str(pattern), folder, place)]
            if isinstance(data, list | tuple | range):
                return cls([build(item, (*inner, number)) for number, item in enumerate(data)], place)
            if isinstance(data, str | Path) and names_a_file((*key, *inner)):
                return cls(str(locate(data, folder)), place)
            return cls(data, place)

        return build(document.data, ())

    @classmethod
    def given(cls, data: Any, source: str, key: Key = ()) -> "Typed":
        """Data from an option or from Python, whose paths start from the current folder."""
        return cls.of(Document(data, {(): Place(source)}), Path(), key)

    @property
    def mapping(self) -> dict[str, "Typed"]:
        return self.value if isinstance(self.value, dict) else {}

    def get(self, name: str) -> Any:
        return self.mapping[name].value if name in self.mapping else None

    def at(self, *names: str) -> "Typed":
        """What is under a path of keys. Its value is None if nothing is."""
        found = self
        for name in names:
            found = found.mapping.get(name) or Typed(None, found.place)
        return found

    def only(self, *names: str) -> "Typed":
        return Typed({name: item for name, item in self.mapping.items() if name in names}, self.place)

    def without(self, *names: str) -> "Typed":
        return Typed({name: item for name, item in self.mapping.items() if name not in names}, self.place)

    def data(self) -> Any:
        """Plain data, with its nulls."""
        if isinstance(self.value, dict):
            return {name: item.data() for name, item in self.value.items()}
        return [item.data() for item in self.value] if isinstance(self.value, list) else self.value

    def document(self) -> Document:
        """Plain data, less the keys that were unset."""
        places: dict[Key, Place] = {}

        def strip(typed: Typed, key: Key) -> Any:
            places[key] = typed.place
            if isinstance(typed.value, list):
                return [strip(item, (*key, number)) for number, item in enumerate(typed.value)]
            if isinstance(typed.value, dict):
                return {
                    name: strip(item, (*key, name))
                    for name, item in typed.value.items()
                    if item.value is not None or holds_overrides(key)
                }
            return typed.value

        return Document(strip(self, ()), places)


def holds_overrides(key: Key) -> bool:
    """Whether a key is inside a control or a `set` event, whose nulls unset keys later on."""
    return key[:3:2] in (("expect", "against"), ("events", "values"))


def overlay(base: Typed, top: Typed, key: Key = ()) -> Typed:
    """Mappings merge; anything else replaces; None unsets."""
    if key[-1:] == ("controller",) and isinstance(top.value, str):
        top = Typed({"kind": top}, top.place)
    if not isinstance(top.value, dict):
        return top
    merged = {} if _replaces(base, top, key) else dict(base.mapping)
    if key[-1:] == ("controller",) and str(top.get("kind")).lower() in CONTROLS:
        merged.pop("rules", None)  # so that a control can stand in for any controller
    for name, item in top.value.items():
        if item.value is None and name in merged:
            del merged[name]
        else:
            merged[name] = overlay(merged.get(name, Typed(None, item.place)), item, (*key, name))
    return Typed(merged, top.place if top.place.line or not merged.keys() - top.value.keys() else base.place)


def _replaces(base: Typed, top: Typed, key: Key) -> bool:
    """A new kind, or a map, leaves no use for the keys beneath it. A controller's keys suit every kind."""
    if key == ("world",) and top.get("map") is not None:
        # A map's own keys, such as its resolution, may be set without naming the file again.
        return not isinstance(top.get("map"), dict) or "file" in top.get("map")
    kind, inherited = top.get("kind"), base.get("kind") or ("arena" if key == ("world",) else None)
    return (
        key[-1:] != ("controller",)
        and None not in (kind, inherited)
        and str(kind).lower() != str(inherited).lower()
    )


def assign(base: Typed, key: Key, value: Typed, depth: int = 0) -> Typed:
    """Set one dotted key. A number indexes a list, and the number after its last appends."""
    if depth == len(key):
        return overlay(base, value, key)
    name = str(key[depth])
    if not isinstance(base.value, list):
        if key[:depth] == ("world", "map") and isinstance(base.value, str):
            base = Typed({"file": base}, base.place)
        if name.isdigit() and base.value is None:
            return assign(Typed([], value.place), key, value, depth)
        if depth == len(key) - 1:
            return overlay(base, Typed({name: value}, value.place), key[:depth])
        inner = assign(base.mapping.get(name, Typed(None, value.place)), key, value, depth + 1)
        return Typed(base.mapping | {name: inner}, base.place)
    items = list(base.value)
    if not name.isdecimal() or len(name) > 9 or int(name) > len(items):
        listed = ".".join(map(str, key[:depth]))
        raise InputError(
            f"{listed} is a list of {len(items)}, counted from 0, so it has no '{name}'", value.place
        )
    number = int(name)
    item = assign(items[number] if number < len(items) else Typed(None, value.place), key, value, depth + 1)
    items[number : number + 1] = [] if item.value is None else [item]
    return Typed(items, base.place)
