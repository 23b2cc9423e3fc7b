"""The file: a NumPy `.npz` archive of named arrays, one of which is a JSON header. No pickle."""

import hashlib
import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from animat.files.errors import InputError
from animat.files.reading import MEGABYTE
from animat.files.writing import whole

FORMAT = 3
MAX_BYTES = 4096 * MEGABYTE  # unpacked

Arrays = dict[str, NDArray[Any]]

# What reading nonsense can raise.
DAMAGE = (
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    ArithmeticError,
    EOFError,
    RuntimeError,
    MemoryError,
    zipfile.BadZipFile,
    zlib.error,
)


def write_archive(path: Path, header: dict[str, Any], arrays: Arrays) -> None:
    arrays = arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    with whole(path) as draft, draft.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, seal=np.frombuffer(_seal(arrays), np.uint8), **arrays)


def read_archive(path: Path) -> tuple[dict[str, Any], Arrays]:
    try:
        return _unpack(path)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or 'it is damaged'}", path) from None
    except DAMAGE:
        raise InputError("is damaged, or is not a checkpoint", path) from None


def _unpack(path: Path) -> tuple[dict[str, Any], Arrays]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_BYTES // MEGABYTE:,} MB", path)
    with np.load(path, allow_pickle=False) as archive:
        arrays = dict(archive)
    header = json.loads(arrays["header"].tobytes())
    if header["format"] > FORMAT:
        raise InputError(f"has format {header['format']}, from a newer Animat; this one reads {FORMAT}", path)
    if arrays.pop("seal").tobytes() != _seal(arrays):
        raise InputError("is damaged: it has changed since it was saved", path)
    del arrays["header"]
    return header, arrays


def _seal(arrays: Arrays) -> bytes:
    """A hash that shows damage even where the damaged values make sense."""
    seal = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        seal.update(name.encode() + array.tobytes())
    return seal.digest()
