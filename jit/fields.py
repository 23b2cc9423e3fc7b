"""How the annotated fields of a state class are laid out in its block of 8-byte slots."""

import math
from typing import Any, get_args, get_origin

import numpy as np

from animat.jit.arrays import ints


class Field:
    """A descriptor that keeps a slot and a Python attribute in step."""

    width = 1

    def __init__(self, name: str, slot: int, annotation: Any) -> None:
        self.name, self.slot, self.annotation = name, slot, annotation


class Number(Field):
    """An int, float or bool. It lives in its slot, so both sides see every change."""

    @property
    def largest(self) -> float:
        return math.inf if self.annotation is float else 2**63

    def __get__(self, state: Any, owner: type | None = None) -> Any:
        if state is None:
            return self
        if self.annotation is float:
            return state._floats[self.slot]
        return self.annotation(state._ints[self.slot])

    def __set__(self, state: Any, value: Any) -> None:
        (state._floats if self.annotation is float else state._ints)[self.slot] = self.annotation(value)


# The others have no __get__: Python reads the object from the instance's dictionary, which keeps it alive.


class Array(Field):
    """The address of an array's data, then its shape."""

    def __init__(self, name: str, slot: int, annotation: Any) -> None:
        super().__init__(name, slot, annotation)
        self.dtype, self.dimensions = annotation.__metadata__
        self.width = 1 + self.dimensions

    def __set__(self, state: Any, value: Any) -> None:
        array = np.ascontiguousarray(value, self.dtype)
        if array.ndim != self.dimensions:
            raise TypeError(f"{self.name} must have {self.dimensions} dimensions, not {array.ndim}")
        state.__dict__[self.name] = array
        for slot, number in enumerate((array.ctypes.data, *array.shape), self.slot):
            state._ints[slot] = number


class Part(Field):
    """The address of another state."""

    def __set__(self, state: Any, value: Any) -> None:
        state._ints[self.slot] = _address(value, self.annotation)
        state.__dict__[self.name] = value


class Parts(Field):
    """A tuple of states, which compiled code sees as an array of their addresses."""

    width = 2

    def __set__(self, state: Any, value: Any) -> None:
        parts = tuple(value)
        addresses, kind = ints(len(parts)), get_args(self.annotation)[0]
        addresses[:] = [_address(part, kind) for part in parts]
        state._ints[self.slot], state._ints[self.slot + 1] = addresses.ctypes.data, len(parts)
        state.__dict__[self.name], state.__dict__[f"_{self.name}_addresses"] = parts, addresses


class Mirror(Part):
    """Settings. Python reads the settings object itself, and compiled code a copy of its numbers."""

    def __init__(self, name: str, slot: int, settings_class: type, copy_class: Any) -> None:
        super().__init__(name, slot, copy_class)
        self.settings_class = settings_class

    def __set__(self, state: Any, value: Any) -> None:
        copy = self.annotation()
        for name in copy._fields:
            setattr(copy, name, getattr(value, name))
        state._ints[self.slot] = copy._address
        state.__dict__[self.name], state.__dict__[f"_{self.name}_copy"] = value, copy


def _address(state: Any, expected: type) -> int:
    if not isinstance(state, expected):
        raise TypeError(f"expected {expected.__name__}, not {type(state).__name__}")
    return int(state._address)  # type: ignore[attr-defined]


def field_for(name: str, slot: int, annotation: Any) -> Field:
    if annotation in (int, float, bool):
        return Number(name, slot, annotation)
    if hasattr(annotation, "__metadata__"):
        return Array(name, slot, annotation)
    if get_origin(annotation) is tuple:
        return Parts(name, slot, annotation)
    if hasattr(annotation, "_fields"):
        return Part(name, slot, annotation)
    raise TypeError(f"compiled state cannot hold {name}: {annotation}; assign it in __init__ instead")
