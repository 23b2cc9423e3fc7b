"""Put a tree of states back as it was, by copying memory: far faster than building or restoring it."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np
from numba.core import cgutils, types

from animat.jit.arrays import Ints2D
from animat.jit.compiler import builtin
from animat.jit.fields import Array, Mirror, Part, Parts
from animat.jit.state import State, kernel, virtual


def _copy(target: int, source: int, size: int) -> None:
    ctypes.memmove(int(target), int(source), int(size))


def _emit_copy(context: Any, builder: Any, _: Any, values: Any) -> Any:
    target, source = (builder.inttoptr(address, cgutils.voidptr_t) for address in values[:2])
    cgutils.raw_memcpy(builder, target, source, values[2], 1)
    return context.get_dummy_value()


builtin(_copy, lambda *_: types.none(types.int64, types.int64, types.int64), _emit_copy)


class Mark(State):
    """It sees only compiled fields, so it suits a tree whose Python attributes stay as they are."""

    spans: Ints2D  # the address of each block of memory, that of its copy, and its size

    def __init__(self, root: State, without: State | None = None, leaving: Iterable[object] = ()) -> None:
        """`without` is left as it is, with all that it reaches, as is each state or array in `leaving`."""
        skipped = {id(part) for part in (*(reachable(without) if without else ()), *leaving)}
        states = [state for state in reachable(root) if id(state) not in skipped]
        live = [np.asarray(state._ints) for state in states]  # type: ignore[attr-defined]
        live += [vars(state)[name] for state in states for name in _assigned(state, Array)]
        self._live = [array for array in live if array.size and id(array) not in skipped]
        self._copies = np.concatenate([array.reshape(-1).view(np.uint8) for array in self._live])
        sizes = np.array([array.nbytes for array in self._live])
        copies = self._copies.ctypes.data + sizes.cumsum() - sizes
        self.spans = np.column_stack([[array.ctypes.data for array in self._live], copies, sizes])

    @virtual
    @kernel
    def rewind(self) -> None:
        for span in range(len(self.spans)):
            _copy(self.spans[span, 0], self.spans[span, 1], self.spans[span, 2])


def reachable(root: State) -> list[State]:
    """Every state that compiled code can reach from the root, saved or not."""
    states, seen = [root], {id(root)}
    for state in states:
        parts = [vars(state)[name] for name in _assigned(state, Part) if name not in _assigned(state, Mirror)]
        parts += [part for name in _assigned(state, Parts) for part in vars(state)[name]]
        for part in parts:
            if id(part) not in seen:
                seen.add(id(part))
                states.append(part)
    return states


def calls_python(state: State, *methods: str) -> bool:
    """Whether any of these virtual methods, or of all, is plain Python, whose state a mark cannot see."""
    return not all(state._ints[state._virtuals[name]] for name in methods or state._virtuals)  # type: ignore[attr-defined]


def _assigned(state: State, kind: type) -> list[str]:
    return [name for name, field in state._fields.items() if isinstance(field, kind) and name in vars(state)]
