"""Copy a tree of states out to named arrays, and back in."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animat.jit.fields import Array, Number, Part, Parts
from animat.jit.state import State


def walk(state: State, path: str = "", seen: set[int] | None = None) -> Iterator[tuple[str, State]]:
    """Each state in the tree once, parents first, with the dotted path by which it was reached."""
    seen = set() if seen is None else seen
    if id(state) in seen:
        return
    seen.add(id(state))
    yield path, state
    for name in _kept(state, Part):
        yield from walk(getattr(state, name), f"{path}{name}.", seen)
    for name in _kept(state, Parts):
        for number, part in enumerate(getattr(state, name)):
            yield from walk(part, f"{path}{name}.{number}.", seen)


def _kept(state: State, kind: type) -> list[str]:
    transient = {name for base in type(state).__mro__ for name in vars(base).get("transient", ())}
    return [
        name for name, field in state._fields.items() if isinstance(field, kind) and name not in transient
    ]


def arrays_under(root: State, without: State) -> list[NDArray[Any]]:
    return [
        getattr(state, name) for _, state in walk(root, "", {id(without)}) for name in _kept(state, Array)
    ]


def snapshot(root: State) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Every number and memo as JSON data, and a copy of every array, by path."""
    values: dict[str, Any] = {}
    arrays: dict[str, NDArray[Any]] = {}
    for path, state in walk(root):
        if (memo := state.remember()) is not None:
            values[f"{path}memo"] = memo
        values.update({path + name: getattr(state, name) for name in _kept(state, Number)})
        arrays.update({path + name: getattr(state, name).copy() for name in _kept(state, Array)})
    return values, arrays


def restore(root: State, values: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
    """Overwrite a tree that was built as the saved one was. Raises KeyError or ValueError if it was not."""
    states = []
    for path, state in walk(root):
        if f"{path}memo" in values:
            state.recall(values[f"{path}memo"])
        for name in _kept(state, Number):
            setattr(state, name, values[path + name])
        for name in _kept(state, Array):
            saved, array = arrays[path + name], getattr(state, name)
            if (saved.shape, saved.dtype) != (array.shape, array.dtype):
                raise ValueError(f"{path}{name} has shape {saved.shape}, not {array.shape}")
            np.copyto(array, saved)
        states.append(state)
    for state in reversed(states):
        state.restored()
