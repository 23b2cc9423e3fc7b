"""The array types that compiled state may hold. All are C-contiguous; bit strings are packed in `Ints`."""

from typing import Annotated, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = Annotated[NDArray[np.int64], np.int64, 1]
Ints2D: TypeAlias = Annotated[NDArray[np.int64], np.int64, 2]
Ints3D: TypeAlias = Annotated[NDArray[np.int64], np.int64, 3]
Floats: TypeAlias = Annotated[NDArray[np.float64], np.float64, 1]
Floats2D: TypeAlias = Annotated[NDArray[np.float64], np.float64, 2]
Flags: TypeAlias = Annotated[NDArray[np.bool_], np.bool_, 1]
Flags2D: TypeAlias = Annotated[NDArray[np.bool_], np.bool_, 2]


def ints(*shape: int) -> NDArray[np.int64]:
    return np.zeros(shape, np.int64)


def floats(*shape: int) -> NDArray[np.float64]:
    return np.zeros(shape, np.float64)


def flags(*shape: int) -> NDArray[np.bool_]:
    return np.zeros(shape, np.bool_)
