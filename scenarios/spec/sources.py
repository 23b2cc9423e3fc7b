"""Find a scenario by name or path, and read it with all that it extends."""

from pathlib import Path

from animat.files.documents import read_yaml
from animat.files.errors import InputError, Place, nearest
from animat.scenarios.spec.overlay import Typed, locate, overlay

LIBRARY = Path(__file__).parents[1] / "library"
MAX_EXTENDS = 32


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
    if str(name).lower() in library():
        return library()[str(name).lower()]
    if path.is_dir():
        raise InputError(f"{name} is a folder, not a scenario", place)
    beside = [file.name for file in path.parent.glob("*.y*ml")]
    hint = nearest(path.name, beside if path.suffix else [*library(), *beside])
    raise InputError(f"there is no scenario '{name}'; {hint}", place)


def name_of(path: Path) -> str:
    return path.stem.removesuffix(".scenario")


def read(path: Path, violations: list[str], chain: tuple[Path, ...] = ()) -> Typed:
    """Mistakes that do not stop the reading, such as a key given twice, are added to the list."""
    document = read_yaml(path)
    violations += document.violations
    document.data = {} if document.data is None else document.data
    if not isinstance(document.data, dict):
        raise InputError("a scenario is a mapping of keys to values, such as 'steps: 1000'", Place(path, 1))
    return extended(Typed.of(document, path.parent), path.parent, violations, (*chain, path))


def extended(typed: Typed, folder: Path, violations: list[str], chain: tuple[Path, ...] = ()) -> Typed:
    """A scenario on top of the one that it extends."""
    base = Typed({}, typed.place)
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
        base = read(parent, violations, chain).without("name", "description", "slow")
    return Typed(overlay(base, typed.without("extends")).value, typed.place)
