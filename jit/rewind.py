"""Put a tree of states back as it was, by copying memory: far faster than building or restoring it."""

import numpy as np

from animat.jit.fields import Array, Mirror, Part, Parts
from animat.jit.state import State


class Mark:
    """It sees only compiled fields, so it suits a tree whose Python attributes stay as they are."""

    def __init__(self, root: State, without: State | None = None) -> None:
        """`without` is left as it is, with all that it reaches."""
        skipped = {id(state) for state in reachable(without)} if without else set()
        states = [state for state in reachable(root) if id(state) not in skipped]
        live = [np.asarray(state._ints) for state in states]  # type: ignore[attr-defined]
        live += [vars(state)[name] for state in states for name in _assigned(state, Array)]
        self._copies = [(array, array.copy()) for array in live]

    def rewind(self) -> None:
        for array, saved in self._copies:
            array[...] = saved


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
