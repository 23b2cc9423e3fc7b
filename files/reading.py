"""Read a user's file, or say why not."""

import io
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from animat.files.errors import InputError, Place

MEGABYTE = 1 << 20

_pinned: list[Mapping[Path, bytes]] = []


@contextmanager
def pinned(contents: Mapping[Path, bytes]) -> Iterator[None]:
    """Make these paths read as these bytes, in every thread, whether the files have changed or are absent."""
    _pinned.append(contents)
    try:
        yield
    finally:
        _pinned.remove(contents)


def _pin(path: Path) -> bytes | None:
    return next((contents[path] for contents in _pinned[::-1] if path in contents), None)


def is_file(path: Path) -> bool:
    return _pin(path) is not None or os.path.isfile(path)  # noqa: PTH113 (it never raises)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") if (pin := _pin(path)) is None else io.BytesIO(pin) as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", path) from None
    if len(content) > limit:
        raise InputError(f"is larger than the limit of {limit / MEGABYTE:g} MB", path)
    return content


def read_text(path: Path, limit: int) -> str:
    content = read_bytes(path, limit)
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(path, content.count(b"\n", 0, error.start) + 1)
        raise InputError("is not UTF-8 text; save it as UTF-8", place) from None
