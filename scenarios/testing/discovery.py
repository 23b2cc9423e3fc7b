"""Find the scenarios to test. No YAML file in a tested folder is left out without a word."""

import os
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from animat.files.documents import MAX_BYTES
from animat.files.errors import InputError
from animat.files.writing import identity
from animat.scenarios.spec import sources
from animat.scenarios.spec.expectations import BOUNDS
from animat.scenarios.spec.schema import Scenario

_KEYS = {*Scenario.model_fields, "extends"}
_COMMON_KEYS = {"name", "description", "steps"}  # other tools have these too
_TOP_KEY = re.compile(r"""^["']?(\w+)""", re.MULTILINE)
# An `expect` at the top, or an expectation's own keys anywhere.
_EXPECTS = re.compile(r"""^["']?expect(s|ations?)?\b|^steps\W+\d.*^\s+expect\b""", re.MULTILINE | re.DOTALL)
_BOUND = re.compile(rf"""\b({"|".join(BOUNDS)})["']?\s*:""")
_REACHES = re.compile(r"-\s*\{?\s*reaches\s*:")


@dataclass
class Found:
    scenarios: dict[str, bool] = field(default_factory=dict)  # each with whether it was named
    passed_over: list[str] = field(default_factory=list)  # YAML files that hold no test
    errors: dict[str, str] = field(default_factory=dict)  # folders that could not be searched


def discover(paths: Sequence[str]) -> Found:
    """Files, library names, and what is in folders. No paths: the library."""
    found = Found({} if paths else dict.fromkeys(sources.library(), False))
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            found.scenarios[path] = True
            continue
        files = {str(file): _is_test(file) for file in _yaml_files(Path(path), found.errors)}
        found.scenarios = {file: False for file, is_test in files.items() if is_test} | found.scenarios
        found.passed_over += [file for file, is_test in files.items() if not is_test]
        if not any(files.values()):
            found.errors.setdefault(path, f"{path}: holds no scenario files, so there is nothing to test")
    found.scenarios = dict(sorted(found.scenarios.items()))
    found.passed_over = sorted(set(found.passed_over) - found.scenarios.keys())
    return found


def _yaml_files(folder: Path, errors: dict[str, str]) -> Iterator[Path]:
    """Links are followed, and each folder is searched once. Hidden folders and installed packages are not."""

    def unreadable(error: OSError) -> None:
        errors[error.filename] = f"{error.filename}: cannot be searched: {error.strerror}"

    searched: set[Hashable] = set()
    for parent, folders, names in os.walk(folder, onerror=unreadable, followlinks=True):
        if (here := identity(Path(parent))) in searched:
            folders.clear()
            continue
        searched.add(here)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "site-packages")
        yield from (Path(parent, name) for name in names if name.lower().endswith((".yaml", ".yml")))


def _is_test(path: Path) -> bool:
    """Whether it has expectations, or seems meant to. Loading it then says what is wrong with it."""
    if path.stem.lower().endswith(".scenario") or not path.is_file():
        return True
    try:
        with path.open("rb") as file:
            # Its keys can be made out in this, whether it is UTF-8, UTF-16 or a Windows code page.
            text = file.read(MAX_BYTES).decode("ascii", "ignore").replace("\0", "").lower()
    except OSError:
        return True
    text = re.sub(r"(^|\s)#.*", "", text.replace("\r", "\n"), flags=re.MULTILINE)
    try:
        typed = sources.read(path, sources.Reading())
    except InputError:
        return _has_expectations(text) or _has_scenario_keys(set(_TOP_KEY.findall(text)), text)
    if typed.get("expect") is not None:
        return True
    if "extends" in _TOP_KEY.findall(text) and re.search(r"^expect *: *(null|~)", text, re.MULTILINE):
        return False  # it drops the expectations that it would inherit
    misspelt = [
        key for key in typed.mapping.keys() - _KEYS if get_close_matches(key.lower(), _KEYS, cutoff=0.8)
    ]
    return _has_expectations(text) or (
        bool(misspelt) and _has_scenario_keys(set(_TOP_KEY.findall(text)), text)
    )


def _has_expectations(text: str) -> bool:
    bounds_a_metric = "metric" in text and _BOUND.search(re.sub(r"when\s*:\s*(\{.*|(\n.*){1,6})", "", text))
    return bool(_EXPECTS.search(text) or _REACHES.search(text) or bounds_a_metric)


def _has_scenario_keys(keys: set[str], text: str) -> bool:
    telling = keys & _KEYS - _COMMON_KEYS or re.search(r"^steps\W+\d", text, re.MULTILINE)
    return bool(telling) and 2 * len(keys & _KEYS) > len(keys)
