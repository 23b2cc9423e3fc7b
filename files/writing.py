"""Write files whole or not at all, and never over an input."""

import os
import shutil
import sys
import tempfile
import uuid
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from animat.files.errors import InputError

_DRAFTS = f".draft-{'[0-9a-f]' * 12}*"


def check_destinations(outputs: Iterable[Path], inputs: Iterable[Path] = ()) -> None:
    """Refuse outputs that cannot be written, or that are an input or each other under any spelling."""
    taken = dict.fromkeys(map(identity, inputs), "the command or the scenario reads it")
    for path in outputs:
        check_writable(path)
        if (file := identity(path)) in taken:
            raise InputError(f"will not be written, because {taken[file]}", path)
        taken[file] = "it is named for two outputs"


def identity(path: Path) -> Hashable:
    """Equal for two paths to one file: through links or `..`, or in another case where that is ignored."""
    real = os.path.realpath(path)
    try:
        status = Path(real).stat()
    except OSError:
        return real if sys.platform == "linux" else real.casefold()
    return status.st_dev, status.st_ino or real  # some network drives do not number their files


def check_writable(path: Path) -> None:
    """Refuse now a path that would fail at the end of a long run, and clear old drafts from its folder."""
    try:
        target = Path(os.path.realpath(path))
        if os.path.lexists(target) and not target.is_file():
            raise InputError("cannot be written: it is not an ordinary file", path)
        with suppress(FileNotFoundError):
            target.stat()  # the name may be too long
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise InputError(f"cannot be written in {path.parent}: {error.strerror}", path) from None
    clear_drafts(target.parent)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be used as a folder: {error.strerror}", path) from None


def clear_drafts(folder: Path) -> None:
    """Remove the drafts of processes that were killed. A draft that is being written is locked, and stays."""
    for draft in filter(Path.is_file, folder.glob(_DRAFTS)):
        with suppress(OSError):
            with draft.open("rb+") as file:
                _lock(file)
            draft.unlink()


def _lock(file: IO[bytes]) -> None:
    """The lock ends with the file or the process. Windows needs none: it will not remove an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def whole(path: Path) -> Iterator[Path]:
    """Give a draft path with the same suffix, which replaces `path` only if the block finishes."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".draft-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        with draft.open("xb") as held:
            with suppress(OSError):  # a network drive may have no locks
                _lock(held)
            yield draft
            os.fsync(held.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", path) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with whole(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace", newline="\n")


def spreadsheet_text(text: str) -> str:
    """Users' text for a CSV cell, marked so that a spreadsheet does not take it for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
