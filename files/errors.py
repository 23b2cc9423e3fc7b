"""What the user is told about their input: errors, on which the command line exits with 2, and notices."""

import difflib
import functools
import multiprocessing
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

MAX_REPORTED = 50  # mistakes in one error
_MAX_COMPARISONS = 100_000  # of one name with another, which take about a second


@dataclass(frozen=True)
class Place:
    """Where something was typed: a file or an option, and as much more as is known."""

    source: Path | str = ""
    line: int | None = None
    column: int | None = None

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.source, self.line, self.column) if part)


class InputError(ValueError):
    """One or more mistakes in what a user gave, one a line."""

    def __init__(self, cause: str, place: Place | Path | str = "") -> None:
        super().__init__(f"{place}: {cause}" if str(place) else cause)
        self.placed = bool(str(place))  # it already says where; otherwise a caller that knows should


@functools.cache
def notice(text: str, place: Place | Path | str = "") -> None:
    """Print a line that is not an error, once. Workers keep quiet, since their parent has printed it."""
    if multiprocessing.parent_process() is None:
        print(InputError(text, place), file=sys.stderr)


def nearest(name: object, valid: Iterable[str]) -> str:
    """The end of a sentence about an unknown name: the nearest valid one, or else all of them."""
    names = list(valid)
    if close := difflib.get_close_matches(str(name)[:100].lower(), names, n=1):
        return f"did you mean '{close[0]}'?"
    if not names:
        return "there are none here"
    return f"choose from {', '.join(names[:24])}{', ...' if len(names) > 24 else ''}"


class Speller:
    """`nearest` for any number of unknown names. A search reads every valid name, so only a few get one."""

    def __init__(self, valid: Iterable[str]) -> None:
        self.valid = dict.fromkeys(valid)
        self.searches = min(MAX_REPORTED, 1 + _MAX_COMPARISONS // (len(self.valid) + 1))

    def __contains__(self, name: object) -> bool:
        return name in self.valid

    def hint(self, name: object) -> str:
        self.searches -= 1
        return nearest(name, self.valid) if self.searches >= 0 else "check its spelling"
