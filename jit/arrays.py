"""The array types that compiled state may hold. All are C-contiguous; bit strings are packed in `Ints`."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Annotated, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = Annotated[NDArray[np.int64], np.int64, 1]
Ints2D: TypeAlias = Annotated[NDArray[np.int64], np.int64, 2]
Floats: TypeAlias = Annotated[NDArray[np.float64], np.float64, 1]
Floats2D: TypeAlias = Annotated[NDArray[np.float64], np.float64, 2]
Flags: TypeAlias = Annotated[NDArray[np.bool_], np.bool_, 1]
Flags2D: TypeAlias = Annotated[NDArray[np.bool_], np.bool_, 2]

_CHUNK = 8 << 20  # bytes; NumPy asks for huge pages for an array this large
_SMALL, _LARGE = 1500, 1 << 16  # bytes
_spare: ContextVar[list[NDArray[np.uint8]] | None] = ContextVar("spare", default=None)


@contextmanager
def side_by_side() -> Iterator[None]:
    """Cut the arrays and states made meanwhile from a few large chunks, with the smallest kept together.

    A step of many robots otherwise spends much of its time on finding their scattered pages of memory.
    """
    token = _spare.set([np.zeros(0, np.uint8)] * 2)
    try:
        yield
    finally:
        _spare.reset(token)


def _zeros(shape: tuple[int, ...], dtype: type[np.generic]) -> NDArray[Any]:
    spare = _spare.get()
    if spare is None or (size := 8 * math.prod(shape)) > _LARGE:
        return np.zeros(shape, dtype)
    pool = int(size > _SMALL)
    chunk = spare[pool] if len(spare[pool]) > size else np.zeros(_CHUNK, np.uint8)
    spare[pool] = chunk[size:]
    return np.ndarray(shape, dtype, chunk)


def ints(*shape: int) -> NDArray[np.int64]:
    return _zeros(shape, np.int64)


def floats(*shape: int) -> NDArray[np.float64]:
    return _zeros(shape, np.float64)


def flags(*shape: int) -> NDArray[np.bool_]:
    return _zeros(shape, np.bool_)
