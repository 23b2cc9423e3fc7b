"""Null unsets only a key that exists. Any other key without a value is a slip, which must not be dropped."""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from animat.files.documents import Document, Key
from animat.files.errors import Place, nearest
from animat.files.settings import Settings, report
from animat.scenarios.spec.expectations import BOUNDS, Expectation
from animat.scenarios.spec.overlay import Typed, holds_overrides


def refuse_stray_nulls(typed: Typed, checked: Settings, document: Document) -> None:
    """Report them, with any other violations that the document holds."""
    strays = list(_strays(typed, checked))
    document.places |= {key: place for key, place, _ in strays}
    report(document, [(key, cause) for key, _, cause in strays])


def _strays(typed: Typed, checked: Any, key: Key = ()) -> Iterator[tuple[Key, Place, str]]:
    """Walk what was typed beside the settings that it became, and give each null that names nothing."""
    if isinstance(typed.value, list) and isinstance(checked, list | tuple):
        for number, (item, setting) in enumerate(zip(typed.value, checked)):
            yield from _strays(item, setting, (*key, number))
    if holds_overrides(key) or not typed.mapping or not isinstance(checked, BaseModel | dict):
        return
    known = checked if isinstance(checked, dict) else _by_key(checked)
    for name, item in typed.mapping.items():
        if item.value is not None:
            yield from _strays(item, known.get(name), (*key, name))
        elif isinstance(checked, Expectation) and name in (*BOUNDS, "against", "held_out"):
            yield (*key, name), item.place, "has no value; give it one, or leave it out"
        elif name not in known and key[-1:] != ("options",):  # a plug-in's arguments are its own affair
            yield (*key, name), item.place, f"unknown key, with no value; {nearest(name, known)}"


def _by_key(settings: BaseModel) -> dict[str, Any]:
    fields = type(settings).model_fields
    known = {field.alias or name: getattr(settings, name) for name, field in fields.items()}
    return known | (settings.model_extra or {})
