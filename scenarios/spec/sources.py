"""Find a scenario by name or path, and read it with all that it extends."""

from dataclasses import dataclass, field
from pathlib import Path

from animat.files.documents import read_yaml
from animat.files.errors import InputError, Place, nearest
from animat.scenarios.spec.overlay import Typed, overlay
from animat.scenarios.spec.paths import locate

LIBRARY = Path(__file__).parents[1] / "library"
MAX_EXTENDS = 32


@dataclass
class Reading:
    """What reading a scenario has met so far."""

    files: list[Path] = field(default_factory=list)  # the scenario's own, then each that it extends
    violations: list[str] = field(default_factory=list)  # those that do not stop the reading


def library() -> dict[str, Path]:
    return {path.stem: path for path in sorted(LIBRARY.glob("*.yaml"))}


def find(name: str | Path, folder: Path = Path(), place: Place | str = "") -> Path:
    """A file if there is one of that name, or else a scenario from the library."""
    path = locate(name, folder)
    try:
        if path.is_file():
            return path if folder != Path() else Path(str(name).replace("\\", "/")).expanduser()
    except OSError as error:
        raise InputError(f"cannot read {name!s:.80}: {error.strerror}", place) from None
    if path.is_symlink() and not path.exists():
        raise InputError(f"{name} is a link to {path.readlink()}, which is not there", place)
    if str(name).lower() in library():
        return library()[str(name).lower()]
    if path.is_dir():
        raise InputError(f"{name} is a folder, not a scenario", place)
    beside = [file.name for file in path.parent.glob("*.y*ml")]
    hint = nearest(path.name, beside if path.suffix else [*library(), *beside])
    raise InputError(f"there is no scenario '{name}'; {hint}", place)


def name_of(path: Path) -> str:
    return path.stem.removesuffix(".scenario")


def read(path: Path, reading: Reading) -> Typed:
    if path.suffix.lower() == ".rules":
        raise InputError(f"is a rule file, not a scenario; name a scenario, and add --rules {path}", path)
    document = read_yaml(path)
    reading.files.append(path)
    reading.violations += document.violations
    if document.data is None:
        hint = "write at least 'extends: avoid'. If it holds rules, name a scenario and add --rules"
        raise InputError(f"is empty, or all comments; {hint}", path)
    if not isinstance(document.data, dict):
        raise InputError("a scenario is a mapping of keys to values, such as 'steps: 1000'", Place(path, 1))
    return extended(Typed.of(document, path.parent), path.parent, reading)


def extended(typed: Typed, folder: Path, reading: Reading) -> Typed:
    """A scenario on top of the one that it extends."""
    base, chain = Typed({}, typed.place), reading.files
    if typed.get("extends") is not None:
        place = typed.mapping["extends"].place
        if not isinstance(typed.get("extends"), str):
            raise InputError("extends: should be one library name or file", place)
        parent = find(typed.get("extends"), folder, place)
        if any(parent.samefile(path) for path in chain):
            raise InputError(
                f"extends goes round in a cycle: {' -> '.join(map(str, (*chain, parent)))}", place
            )
        if len(chain) >= MAX_EXTENDS:
            raise InputError(f"extends goes more than {MAX_EXTENDS} files deep", place)
        # Being slow is not inherited, or a user's test would be skipped without a word in the file.
        base = read(parent, reading).without("name", "description", "slow")
    return Typed(overlay(base, typed.without("extends")).value, typed.place)
