"""The keys of a scenario that name files, and the files that they name."""

import glob
import re
from pathlib import Path

from animat.files.documents import Key
from animat.files.errors import InputError, Place
from animat.files.reading import is_file

# They match the end of a dotted key, since a robot's entry and a control hold the same keys further down.
_FILE = re.compile(r"(^|\.)(world\.(map|map\.file|file)|controller\.rules|courses\.\d+)$")
_FILES = re.compile(r"(^|\.)(world|held_out|keep_best)\.courses$")


def names_a_file(key: Key) -> bool:
    return bool(_FILE.search(".".join(map(str, key))))


def names_files(key: Key) -> bool:
    """Whether its value is a list of paths and patterns."""
    return bool(_FILES.search(".".join(map(str, key))))


def locate(path: str | Path, folder: Path) -> Path:
    """A path as typed in a file, on Windows too."""
    return (folder / _portable(path)).absolute()


def matching(pattern: str | Path, folder: Path, place: Place) -> list[Path]:
    """The files that a pattern such as `courses/*.yaml` matches, with 2 before 10. A plain path is itself."""
    literal = locate(pattern, folder)
    if not re.search(r"[*?[]", str(pattern)) or is_file(literal):
        return [literal]
    found = glob.glob(str(_portable(pattern)), root_dir=folder, recursive=True)  # noqa: PTH207 (may be absolute)
    if not found:
        raise InputError(f"no file matches {pattern}", place)
    return [(folder / name).absolute() for name in sorted(found, key=_natural)]


def _portable(path: str | Path) -> Path:
    try:
        return Path(str(path).replace("\\", "/")).expanduser()
    except RuntimeError:  # `~name`, where there is no such user
        return Path(path)


def _natural(name: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name)
