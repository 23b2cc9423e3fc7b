"""Keys that an earlier release had. A scenario that holds one still opens; an override is refused."""

from collections.abc import Mapping
from typing import Any

from animat.files.errors import InputError, Place, notice
from animat.files.migrations.steps import RETIRED
from animat.files.yaml_parsing import MAX_DEPTH
from animat.scenarios.spec.overlay import Typed

Dropped = dict[str, Place]  # where each retired key was typed

_ENDS = tuple(f".{key}" for key in RETIRED)


def drop_retired(typed: Typed, quietly: bool = False) -> Typed:
    """The scenario without its retired keys. One line says what was dropped, and what to do instead."""
    kept = _without(typed, "", dropped := Dropped())
    if dropped and not quietly:
        advice = "; ".join(dict.fromkeys(RETIRED[key] for key in dropped))
        verb = "is" if len(dropped) == 1 else "are"
        notice(f"{', '.join(dropped)} {verb} retired and ignored: {advice}", next(iter(dropped.values())))
    return kept


def without_retired(data: Any, quietly: bool) -> Any:
    """The same for settings that a checkpoint holds."""
    return drop_retired(_untouched(data), quietly).data()


def refuse_retired(overrides: Mapping[str, Any]) -> None:
    _without(_untouched(overrides), "", dropped := Dropped())
    for key in dropped:
        raise InputError(f"{key}: is retired: {RETIRED[key]}", "--set")


def _untouched(data: Any, depth: int = 0) -> Typed:
    """Unlike `Typed.given`, this looks for no files."""
    if isinstance(data, Mapping) and depth < MAX_DEPTH:
        data = {name: _untouched(item, depth + 1) for name, item in data.items()}
    elif isinstance(data, list) and depth < MAX_DEPTH:
        data = [_untouched(item, depth + 1) for item in data]
    return Typed(data, Place("checkpoint"))


def _without(typed: Typed, dotted: str, dropped: Dropped) -> Typed:
    """Keys match by their ends, which finds them in a robot's entry, a `set` event and a control too."""
    if isinstance(typed.value, list):
        items = ((item, _without(item, dotted, dropped)) for item in typed.value)
        # A `set` event with nothing left to set goes too.
        return Typed([new for old, new in items if new.get("values") or not old.get("values")], typed.place)
    if not isinstance(typed.value, dict):
        return typed
    kept = {}
    for name, item in typed.value.items():
        key = f"{dotted}.{name}"
        if key.endswith(_ENDS):
            dropped.setdefault(next(end[1:] for end in _ENDS if key.endswith(end)), item.place)
        else:
            kept[name] = _without(item, key, dropped)
    return Typed(kept, typed.place)
