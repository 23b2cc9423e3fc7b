"""Keys that an earlier release had. A scenario that holds one still opens; an override is refused."""

from collections.abc import Mapping
from typing import Any

from animat.files.errors import Place, notice
from animat.scenarios.spec.defaults import sections
from animat.scenarios.spec.overlay import Typed

Dropped = dict[str, tuple[str, Place]]  # by key: what to do instead, and where it was typed


def drop_retired(typed: Typed) -> Typed:
    """The scenario without its retired keys. One line says what was dropped, and what to do instead."""
    dropped: Dropped = {}
    kept = _without(typed, "", _upgrade_steps(), dropped)
    if dropped:
        steps = "; ".join(dict.fromkeys(step.rstrip(".") for step, _ in dropped.values()))
        verb = "is" if len(dropped) == 1 else "are"
        notice(f"{', '.join(dropped)} {verb} retired and ignored: {steps}", next(iter(dropped.values()))[1])
    return kept


def without_retired(overrides: Mapping[str, Any]) -> dict[str, Any]:
    """The same for the overrides that an older checkpoint holds."""
    return dict(drop_retired(Typed.given(overrides, "checkpoint")).data())


def _upgrade_steps() -> dict[str, str]:
    return {
        ".".join(("", *section, name)): step
        for section, settings in sections().items()
        for name, step in settings.retired.items()
    }


def _without(typed: Typed, dotted: str, steps: dict[str, str], dropped: Dropped) -> Typed:
    """Keys match by their ends, which finds them in a robot's entry, a `set` event and a control too."""
    if isinstance(typed.value, list):
        items = ((item, _without(item, dotted, steps, dropped)) for item in typed.value)
        # A `set` event with nothing left to set goes too.
        return Typed([new for old, new in items if new.get("values") or not old.get("values")], typed.place)
    if not isinstance(typed.value, dict):
        return typed
    kept = {}
    for name, item in typed.value.items():
        key = f"{dotted}.{name}"
        if key.endswith(tuple(steps)):
            retired = next(end for end in steps if key.endswith(end))
            dropped.setdefault(retired[1:], (steps[retired], item.place))
        else:
            kept[name] = _without(item, key, steps, dropped)
    return Typed(kept, typed.place)
