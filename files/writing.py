"""Write files whole or not at all."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from animat.files.errors import InputError


def check_writable(path: Path) -> None:
    """Refuse now a path that would fail at the end of a long run."""
    if path.exists() and not path.is_file():
        raise InputError("cannot be written: it is not an ordinary file", path)
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise InputError(f"cannot be written in {path.parent}: {error.strerror}", path) from None


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Give a draft path with the same suffix, which replaces `path` only if the block finishes."""
    target = path.resolve()
    draft = target.with_name(f".draft-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", path) from None
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with whole(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def spreadsheet_text(text: str) -> str:
    """Users' text for a CSV cell, marked so that a spreadsheet does not take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
