"""Read a user's file, or say why not."""

from pathlib import Path

from animat.files.errors import InputError, Place

MEGABYTE = 1 << 20


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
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
