"""Copy what a tree of states declares as `saved` out to named values, and back in."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from animat.jit.fields import Array, Number, Part, Parts
from animat.jit.state import State

# By dotted name: numbers, arrays, and as `memo` whatever a part's `remember` gave.
Snapshot = dict[str, Any]


def walk(state: State, path: str = "") -> Iterator[tuple[str, State]]:
    """A state and all that it owns, owners first, each with the prefix of its stored names."""
    yield path, state
    for name, field in state._saved.items():
        if isinstance(field, Part):
            yield from walk(getattr(state, name), f"{path}{name}.")
        elif isinstance(field, Parts):
            for number, part in enumerate(getattr(state, name)):
                yield from walk(part, f"{path}{name}.{number}.")


def array_bytes(root: State) -> bytes:
    """The contents of every saved array, to hash."""
    return b"".join(
        getattr(state, name).tobytes()
        for _, state in walk(root)
        for name, field in state._saved.items()
        if isinstance(field, Array)
    )


def snapshot(root: State) -> Snapshot:
    values: Snapshot = {}
    for path, state in walk(root):
        if (memo := state.remember()) is not None:
            values[f"{path}memo"] = memo
        for name, field in state._saved.items():
            if isinstance(field, Number):
                values[path + name] = getattr(state, name)
            elif isinstance(field, Array):
                values[path + name] = getattr(state, name).copy()
    return values


def restore(root: State, values: Mapping[str, Any]) -> None:
    """Put values into a tree that was built from the same settings.

    A name with no value keeps what it was built with. Raises ValueError for a value that makes no sense.
    """
    states = []
    for path, state in walk(root):
        if f"{path}memo" in values:
            state.recall(values[f"{path}memo"])
        for name, field in state._saved.items():
            if isinstance(field, Number | Array) and path + name in values:
                _put(state, field, path + name, values[path + name])
        states.append((path, state))
    for path, state in reversed(states):
        try:
            state.check_bounds()
            state.restored()
        except ValueError as error:
            error.args = (f"{path}{error}",) if type(error) is ValueError else error.args
            raise


def _put(state: State, field: Number | Array, name: str, value: Any) -> None:
    if isinstance(field, Number):
        if not isinstance(value, int | field.annotation) or math.isnan(value) or abs(value) > field.largest:
            raise ValueError(f"{name} cannot be {value!r:.40}")
        setattr(state, field.name, value)
        return
    array = getattr(state, field.name)
    if (np.shape(value), np.asarray(value).dtype) != (array.shape, array.dtype):
        raise ValueError(f"{name} should be {array.dtype} of shape {array.shape}")
    if array.dtype == float and np.isnan(value).any():
        raise ValueError(f"{name} holds values that are not numbers")
    np.copyto(array, value != 0 if array.dtype == bool else value)
